declare module "*.wasm" {
  /** The build embeds the file. */
  const base64: string;
  export default base64;
}
