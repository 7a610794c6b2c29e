declare module "*.wasm" {
  /** The build embeds the file, in hexadecimal. */
  const embedded: string;
  export default embedded;
}

declare module "*.txt" {
  const text: string;
  export default text;
}
