import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** What the clients share. Each takes lines of words with tabs between, and answers each with a number. */
final class Commands {
    private static final ExecutorService THREADS = Executors.newCachedThreadPool();

    interface Handler {
        long run(String[] words) throws Exception;
    }

    /** Returns how many operations it made. */
    interface Step {
        long run(int thread) throws Exception;
    }

    /** Says 0 when it is ready. A failure ends the program. */
    static void serve(Handler handler) {
        PrintStream answers = System.out;
        System.setOut(System.err);
        answers.println(0);
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(System.in))) {
            for (String line; (line = lines.readLine()) != null;) {
                answers.println(handler.run(line.split("\t")));
            }
        } catch (Throwable failure) {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
        Runtime.getRuntime().halt(0);
    }

    static long once(int threads, Step step) throws Exception {
        List<Callable<Long>> tasks = new ArrayList<>();
        for (int thread = 0; thread < threads; ++thread) {
            int number = thread;
            tasks.add(() -> step.run(number));
        }
        long operations = 0;
        for (Future<Long> made : THREADS.invokeAll(tasks)) {
            operations += made.get();
        }
        return operations;
    }

    /** Each thread takes the step at least once. */
    static long repeat(int threads, String seconds, Step step) throws Exception {
        long end = System.nanoTime() + (long) (Double.parseDouble(seconds) * 1e9);
        return once(threads, thread -> {
            long operations = 0;
            do {
                operations += step.run(thread);
            } while (System.nanoTime() < end);
            return operations;
        });
    }

    static void expect(long wanted, long found, String what) {
        if (found != wanted) {
            throw new AssertionError(what + ": found " + found + ", and not " + wanted);
        }
    }
}
