import { labelOf, type Attribute } from "../../kernel/people.ts";
import type { MappedColumn } from "./mapped-table.ts";

const WOMEN = /^(f|w|female|woman|women|girl|femme|féminin|mujer|femenino|frau|weiblich|女|女性)$/i;
const MEN = /^(m|male|man|men|boy|homme|masculin|hombre|masculino|mann|männlich|男|男性)$/i;
const [YES, NO] = [/^(1|yes|true)$/i, /^(0|no|false)$/i];

/** The values of a column that stand for women and for men, by which agents get fitting names. */
export interface Genders {
  column: string;
  women: Attribute[];
  men: Attribute[];
}

/** Nothing, where the answers are not known words. An M beside an H may be a mujer. */
export function gendersIn({ id, meanings, labels }: MappedColumn): Genders | undefined {
  const values = [...new Set(meanings)].filter((value) => value !== null && value !== undefined);
  const matching = (words: RegExp, ifFemale: RegExp) =>
    values.filter((value) => {
      const label = labelOf({ id, title: id, labels }, value)!;
      return words.test(label) || (id === "female" && ifFemale.test(label));
    });
  const [women, men] = [matching(WOMEN, YES), matching(MEN, NO)];
  return women.length > 0 || (men.length > 0 && men.length === values.length)
    ? { column: id, women, men }
    : undefined;
}
