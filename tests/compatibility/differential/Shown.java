import java.util.List;
import java.util.stream.Collectors;

/** A value, and how a failing case prints it. */
record Shown<T>(T value, String text) {
    static <T> List<T> values(List<? extends Shown<? extends T>> all) {
        return all.stream().map(Shown::value).collect(Collectors.toList());
    }

    @Override
    public String toString() {
        return text;
    }
}
