package dev.winnow.cli.serve;

import dev.winnow.cli.output.JsonObject;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/** What answers one path under {@code /api}. */
sealed interface Endpoint {
    /** All that a request may have, so that a misspelled field is an error and not a wrong answer. */
    List<String> fields();

    /** Answers with one JSON object. */
    record Whole(List<String> fields, Function<Request, JsonObject> answer) implements Endpoint {}

    /** Answers with the pieces of a stream of this media type, each as soon as it is ready. */
    record Streamed(List<String> fields, String type, BiConsumer<Request, Consumer<byte[]>> answer)
            implements Endpoint {}
}
