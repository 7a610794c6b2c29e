export { deriveSeed } from "../core/random";
export { permutation } from "../shuffle/permutation";
