/** A program that spends its time in compiled methods. */
public class Known {
    static int fib(int n) {
        return n < 2 ? n : fib(n - 1) + fib(n - 2);
    }

    public static void main(String[] arguments) {
        System.out.println(fib(32));
    }
}
