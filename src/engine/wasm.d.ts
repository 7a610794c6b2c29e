declare module "*.wasm" {
  /** The build embeds the file. */
  const embedded: string;
  export default embedded;
}
