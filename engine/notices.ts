/** Credit and terms for one thing that Populace ships. */
export interface Notice {
  name: string;
  version: string;
  /** An SPDX expression. */
  licence: string;
  text: string;
}

export interface DataNotice {
  title: string;
  paragraphs: string[];
  /** The licences that are kept beside the data, in full. */
  licences: { name: string; text: string }[];
}

/** What the build writes to `dist/notices.json`. */
export interface Notices {
  version: 1;
  program: Notice;
  data: DataNotice[];
  software: Notice[];
}
