package dev.winnow.bench.data;

import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageTypeParser;

/** Log lines of 1,440 templates. Every value is a function of {@code seq}, so that any answer can be checked. */
public final class Logs {
    public static final long ROWS_PER_FILE = 250_000;
    public static final int FILES = 200;

    /** Of so many lines in a row, the first four name a request, and the next two a client. */
    public static final int CYCLE = 10;

    public static final int FIRST_WITH_ADDRESS = 4;

    public static final Shape SHAPE =
            new Shape(MessageTypeParser.parseMessageType("""
            message logs {
              optional int64 seq;
              optional binary level (STRING);
              optional binary message (STRING);
              optional binary session (STRING);
              optional binary email (STRING);
              optional binary body (STRING);
            }"""), Logs::row, CompressionCodecName.ZSTD);

    private static final List<String> LEVELS =
            List.of("INFO", "INFO", "INFO", "INFO", "DEBUG", "DEBUG", "WARN", "ERROR");
    private static final List<String> SERVICES =
            words("auth billing cart catalog gateway mailer orders payments search shipping storage users");
    private static final List<String> VERBS =
            words("Accepted Cancelled Completed Failed Loaded Queued Received Rejected Retrying Started");
    private static final List<String> NOUNS =
            words("batch checkout connection download invoice job lookup message query refund upload webhook");
    private static final List<String> CHINESE = words("用户登录成功 订单支付失败，请稍后重试 库存不足，已通知仓库 连接数据库超时 缓存已刷新 优惠券已过期");
    private static final List<String> FIRST_NAMES =
            words("Ana Ben Chen Dara Emil Fatima Goran Hana Ivan Jun Kofi Lena Mateo Nia Omar Priya");
    private static final List<String> LAST_NAMES =
            words("Adams Bauer Costa Diaz Evans Fischer Garcia Huang Ito Jones Kim Lopez Meyer Novak Okafor Patel");
    private static final List<String> DOMAINS = words("example.com Example.org mail.example EXAMPLE.net");

    private Logs() {}

    private static List<String> words(String text) {
        return List.of(text.split(" ", -1));
    }

    private static String pick(List<String> words, SplittableRandom random) {
        return words.get(random.nextInt(words.size()));
    }

    public static List<Object> row(long seq) {
        SplittableRandom random = new SplittableRandom(seq);
        String start = "[" + pick(SERVICES, random) + "] " + pick(VERBS, random) + " " + pick(NOUNS, random);
        String end = switch ((int) (seq % CYCLE)) {
            case 0, 1 -> " for request " + requestId(seq) + " in " + random.nextInt(2_000) + " ms";
            case 2, 3 -> ", req=" + requestId(seq) + " status=" + (200 + 100 * random.nextInt(4));
            case 4, 5 -> " from /" + address(seq) + ":443";
            case 6 -> " on behalf of " + email(random.nextLong(1_000_000));
            case 7 -> " " + pick(CHINESE, random) + " shard " + random.nextInt(64);
            default -> " after " + random.nextInt(5) + " attempts, queue depth " + random.nextInt(500);
        };
        String body = "{\"service\":\"" + pick(SERVICES, random) + "\",\"order\":{\"id\":\"" + orderId(seq)
                + "\",\"items\":" + (1 + random.nextInt(9)) + "},\"paid\":" + random.nextBoolean() + "}";
        return List.of(seq, pick(LEVELS, random), start + end, session(seq), email(seq), body);
    }

    public static String requestId(long seq) {
        return HexFormat.of().toHexDigits(Events.eventId(seq));
    }

    public static String session(long seq) {
        return HexFormat.of().toHexDigits(Events.eventId(~seq));
    }

    public static String orderId(long seq) {
        return "ord-" + HexFormat.of().toHexDigits(scrambled(seq));
    }

    public static String address(long seq) {
        int bits = scrambled(seq);
        return (bits >>> 24) + "." + (bits >> 16 & 255) + "." + (bits >> 8 & 255) + "." + (bits & 255);
    }

    public static String email(long number) {
        int bits = scrambled(number);
        return FIRST_NAMES.get(bits & 15) + "." + LAST_NAMES.get(bits >> 4 & 15) + (bits >>> 10) + "@"
                + DOMAINS.get(bits >> 8 & 3);
    }

    /** Each step can be undone, so no two rows get the same number. */
    private static int scrambled(long seq) {
        int bits = (int) seq * 0x9E3779B1;
        bits = (bits ^ bits >>> 15) * 0x85EBCA6B;
        return bits ^ bits >>> 13;
    }
}
