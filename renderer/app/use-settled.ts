import { useEffect, useState } from "react";

const TYPING_PAUSE_MILLISECONDS = 250;

/** The value as it was when it last stood still. */
export function useSettled<Value>(value: Value): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), TYPING_PAUSE_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
