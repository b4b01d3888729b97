uint step_once(uint x) { return x * 2654435761u + 1; }
