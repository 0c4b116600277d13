package dev.winnow.hadoop;

import dev.winnow.UsageException;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;

/** Hadoop keeps one client for each address and user, with the settings of whoever came first. This keeps them apart. */
final class HadoopClients {
    private static final String AUTHENTICATION = "hadoop.security.authentication";

    /** With Kerberos on, Hadoop takes these once for the process. */
    private static final List<String> OF_THE_LOGIN = List.of("hadoop.security.auth_to_local", "hadoop.kerberos.");

    /** A table has no end of life, so tables with the same settings share one client. */
    private static final Map<List<Object>, FileSystem> CLIENTS = new HashMap<>();

    private HadoopClients() {}

    /** By the Hadoop files on the class path, and by these settings before those. */
    static FileSystem of(Path path, Map<String, String> settings) throws IOException {
        Configuration configuration = new Configuration();
        if (settings.isEmpty()) {
            return path.getFileSystem(configuration);
        }
        settings.forEach((name, value) -> refuseIfOfTheProcess(name, value, configuration));
        settings.forEach(configuration::set);
        URI address = path.toUri();
        List<Object> key = List.of(
                address.getScheme() + "://" + address.getAuthority(),
                Map.copyOf(settings),
                UserGroupInformation.getCurrentUser());
        synchronized (CLIENTS) {
            FileSystem client = CLIENTS.get(key);
            if (client == null) {
                client = FileSystem.newInstance(address, configuration);
                CLIENTS.put(key, client);
            }
            return client;
        }
    }

    private static void refuseIfOfTheProcess(String name, String value, Configuration files) {
        boolean differs = name.equals(AUTHENTICATION)
                ? value.strip().equalsIgnoreCase("simple") == UserGroupInformation.isSecurityEnabled()
                : OF_THE_LOGIN.stream().anyMatch(name::startsWith)
                        && !files.getTrimmed(AUTHENTICATION, "simple").equalsIgnoreCase("simple")
                        && !value.equals(files.get(name));
        if (differs) {
            throw new UsageException(
                    name + " cannot be set for one table, since Hadoop logs in once for the whole process."
                            + " Put it in core-site.xml on the class path, or call UserGroupInformation.setConfiguration first.");
        }
    }
}
