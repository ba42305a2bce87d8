// A script whose calls are known.
function fib(n) {
  return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

function fail() {
  throw new Error();
}

function recover() {}

function attempt() {
  try {
    fail();
  } catch {
    recover();
  }
  recover();
}

function main() {
  fib(24);
  for (let i = 0; i < 5; i++) attempt();
}

main();
