// The package ships no types. These are the parts in use.
declare module 'jstat' {
  const jStat: {
    /** The regularized incomplete beta function. */
    ibeta(x: number, a: number, b: number): number;
    mean(values: readonly number[]): number;
    median(values: readonly number[]): number;
    /** The population variance. */
    variance(values: readonly number[]): number;
    normal: { inv(probability: number, mean: number, deviation: number): number };
  };
  export default jStat;
}
