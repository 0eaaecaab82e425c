import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/** Seeded choices. */
final class Dice {
    private final Random random;

    Dice(long seed) {
        // Neighbouring seeds would give a bare Random the same first draws.
        random = new Random(new SplittableRandom(seed).nextLong());
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    int between(int lowest, int highest) {
        return lowest + below(highest - lowest + 1);
    }

    boolean oneIn(int odds) {
        return below(odds) == 0;
    }

    boolean coin() {
        return oneIn(2);
    }

    <T> T among(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    @SafeVarargs
    final <T> T among(T... choices) {
        return choices[below(choices.length)];
    }

    <T> List<T> several(int fewest, int most, Supplier<T> one) {
        List<T> drawn = new ArrayList<>();
        for (int left = between(fewest, most); left > 0; left--) {
            drawn.add(one.get());
        }
        return drawn;
    }
}
