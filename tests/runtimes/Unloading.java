import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;

/** Starts each class in jobs/, and then has its code freed. */
public class Unloading {
    static void run(int number) throws Exception {
        URL[] folder = {Path.of("jobs").toUri().toURL()};
        try (URLClassLoader loader = new URLClassLoader(folder)) {
            loader.loadClass("Job" + number).getMethod("start").invoke(null);
        }
    }

    public static void main(String[] arguments) throws Exception {
        for (int number = 1; number <= Integer.parseInt(arguments[0]); number++) {
            run(number);
            System.gc();
            Thread.sleep(20);
        }
    }
}
