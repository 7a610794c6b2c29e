declare module "*.wasm" {
  /** The build embeds the file. */
  const latin1: string;
  export default latin1;
}
