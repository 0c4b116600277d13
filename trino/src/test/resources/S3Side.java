import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.s3server.Relay.Fate;
import dev.winnow.s3server.S3Server;
import java.util.Scanner;
import java.util.concurrent.CompletableFuture;

/** An S3 server and the command line's S3 client, in a JVM without Trino's libraries. One answer for each line. */
public class S3Side {
    private static CompletableFuture<Void> held = new CompletableFuture<>();
    private static CompletableFuture<Void> released = new CompletableFuture<>();

    public static void main(String[] arguments) throws Exception {
        try (S3Server server = S3Server.inMemory("lake")) {
            System.out.println(server.endpoint() + " " + S3Server.ACCESS_KEY + " " + S3Server.SECRET_KEY);
            for (Scanner lines = new Scanner(System.in); lines.hasNextLine(); ) {
                System.out.println(answer(server, lines.nextLine().split(" ")));
            }
        }
    }

    private static String answer(S3Server server, String[] words) throws Exception {
        switch (words[0]) {
            case "copy" -> {
                byte[] first = server.get("lake", server.keys("lake", "t/p=1/").get(0));
                server.put("lake", "t/p=1/d\u00e9j\u00e0 vu+1", first);
            }
            // A directory bucket lists only whole folders, and cannot start at a name.
            case "express" ->
                server.relay()
                        .decideBy(request -> request.isListing()
                                        && (request.target().contains("start-after=")
                                                || !request.target().matches(".*prefix=[^&]*(/|%2F)(&.*)?"))
                                ? Fate.REJECT
                                : Fate.PASS);
            case "hold" -> hold(server, words[1]);
            case "held" -> held.join();
            case "pass" -> {
                server.relay().decideBy(request -> Fate.PASS);
                released.complete(null);
            }
            default -> {
                return filesCovered(server, words[0].equals("index"));
            }
        }
        return "done";
    }

    /** Reads of the objects with this in their names wait for the next "pass". */
    private static void hold(S3Server server, String name) {
        CompletableFuture<Void> arrived = held = new CompletableFuture<>();
        CompletableFuture<Void> goOn = released = new CompletableFuture<>();
        server.relay().decideBy(request -> {
            if (request.reads("") && request.target().contains(name)) {
                arrived.complete(null);
                goOn.join();
            }
            return Fate.PASS;
        });
    }

    private static String filesCovered(S3Server server, boolean indexFirst) {
        TableOptions options = TableOptions.defaults();
        for (var setting : server.settings().entrySet()) {
            options = options.withSetting(setting.getKey(), setting.getValue());
        }
        Table table = Table.open("s3://lake/t", options);
        if (indexFirst) {
            table.createIndex("id");
        }
        return String.valueOf(table.status().indexes().get(0).filesCovered());
    }
}
