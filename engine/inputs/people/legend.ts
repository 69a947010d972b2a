/** What a mapping can say of a column, in the words that the wizard shows. */
export const COLUMN_USES = {
  persona: "In the persona",
  kept: "Kept, not in the persona",
  heldOut: "Held out as an outcome",
  skipped: "Not imported",
};

export const COLUMN_ROLES = {
  none: "None",
  id: "Id",
  name: "Name",
  age: "Age",
  gender: "Gender",
  household: "Household",
  longitude: "Home longitude",
  latitude: "Home latitude",
  weight: "Weight",
  friends: "Ids of friends",
};

export const COLUMN_KINDS = {
  number: "Numbers",
  ordered: "Ordered scale",
  categories: "Unordered answers",
};

type Role = keyof typeof COLUMN_ROLES;

/** These say how a column is read, whatever its kind. */
export const KIND_OF_ROLE: Partial<Record<Role, "number" | "text">> = {
  id: "text",
  name: "text",
  household: "text",
  friends: "text",
  age: "number",
  longitude: "number",
  latitude: "number",
  weight: "number",
};

/** Whether a column with this role says something about a person, and so has a use. */
export const isTrait = (role: Role) => role === "none" || role === "age" || role === "gender";
