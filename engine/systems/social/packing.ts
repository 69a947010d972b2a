import { FORM, FORM_NAMES, NONE, SUBJECT, SUBJECT_NAMES } from "./journals.ts";
import { draftOf, messageFrom, type State } from "./state.ts";

/** A hundred thousand posts take seconds to save as objects, and milliseconds as columns. */
export function pack({ posts, ...rest }: State) {
  const column = (valueOf: (post: State["posts"][number]) => number) => new Float64Array(posts.map(valueOf));
  const columns = {
    id: column(({ id }) => id),
    time: column(({ time }) => time),
    form: column(({ form }) => FORM[form]),
    author: column(({ author }) => author),
    parent: column(({ parent }) => parent),
    origin: column(({ origin }) => origin),
    subject: column(({ subject }) => SUBJECT[subject]),
    story: column(({ story }) => story),
    view: column(({ view }) => view ?? NONE),
    score: column(({ score }) => score),
    isLabelled: column(({ isLabelled }) => Number(isLabelled)),
    cutsTie: column(({ cutsTie }) => Number(cutsTie)),
  };
  const texts = new Map(posts.filter(({ text }) => text !== "").map(({ id, text }) => [id, text]));
  return { ...rest, columns, texts };
}

export function unpack({ columns, texts, ...rest }: ReturnType<typeof pack>): State {
  const posts = Array.from(columns.id, (id, index) => {
    const at = (name: keyof typeof columns) => columns[name][index]!;
    const draft = draftOf(FORM_NAMES[at("form")]!, at("author"), SUBJECT_NAMES[at("subject")]!, {
      parent: at("parent"),
      origin: at("origin"),
      story: at("story"),
      view: at("view") === NONE ? null : at("view"),
      text: texts.get(id),
    });
    return Object.assign(messageFrom(draft, id, at("time"), rest.stories), {
      serial: rest.firstPost + index,
      score: at("score"),
      isLabelled: at("isLabelled") === 1,
      cutsTie: at("cutsTie") === 1,
    });
  });
  return { ...rest, posts };
}
