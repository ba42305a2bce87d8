import java.util.function.IntUnaryOperator;

/** Methods with known counts of calls, and names of each kind. */
public class Known {
    static class Table {
        Table(long[][] rows, String name, boolean flag) {}
    }

    static void größe() {}

    static int fib(int n) {
        return n < 2 ? n : fib(n - 1) + fib(n - 2);
    }

    static int twice(IntUnaryOperator step) {
        return step.applyAsInt(step.applyAsInt(4));
    }

    public static void main(String[] arguments) {
        new Table(null, "", true);
        größe();
        System.out.println(fib(20) + twice(n -> n + 1));
    }
}
