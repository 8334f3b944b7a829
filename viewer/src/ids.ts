// A call's id is RECORDING.CALL, after TAPE: if there are several. Calls are numbered in the order entered.

export const numberOf = (id: string) => Number(id.slice(id.lastIndexOf(".") + 1));

export const withNumber = (id: string, number: number) => `${id.slice(0, id.lastIndexOf("."))}.${number}`;

export const isNotAfter = (id: string, other: string) =>
  withNumber(id, 0) === withNumber(other, 0) && numberOf(id) <= numberOf(other);

export const tapeNameOf = (id: string) => (id.includes(":") ? id.slice(0, id.lastIndexOf(":")) : null);

export const withoutTape = (id: string) => id.slice(id.lastIndexOf(":") + 1);

/** Takes a bare recording number for its root. */
export const completed = (id: string) => (withoutTape(id).includes(".") ? id : `${id}.1`);
