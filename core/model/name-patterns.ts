// What the allow-list takes for a name and for a path.

/** One word without spaces: an id, or the name of a tool or a model. */
export const NAME = /^[^\s\p{Cc}\p{Cs}]{1,200}$/u;
/** Some agents allow spaces in a skill's name. A sentence is still no name. */
export const SKILL_NAME = /^(?=.{1,128}$)[^\s\p{Cc}]+( [^\s\p{Cc}]+){0,5}$/u;
export const LINE_WORDS = /^[0-9a-f.,]*$/;
export const PATH = /^[^\p{Cc}]{1,1024}$/u;
