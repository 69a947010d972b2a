/** After Okabe and Ito, so that arms can be told apart with any kind of colour vision. The first arm is grey. */
const ARM_COLOURS = ["#7d8590", "#2186c4", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8a6d3b"];

/** The same in the window and in the report. */
export const armColour = (index: number) => ARM_COLOURS[index % ARM_COLOURS.length]!;
