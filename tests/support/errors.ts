import { HopkitError } from "hopkit";
import { expect } from "vitest";

export function expectError(call, message, code = "INVALID_ARGUMENT") {
  let thrown = null;
  try {
    call();
  } catch (error) {
    thrown = error;
  }
  expect(thrown).toBeInstanceOf(HopkitError);
  expect(thrown.message).toMatch(message);
  expect(thrown.code).toBe(code);
}
