package dev.winnow.sql.shell;

import dev.winnow.UsageException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Set;
import java.util.zip.ZipInputStream;
import org.apache.commons.io.function.IOConsumer;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.FunctionResource;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.command.AddArchivesCommand;
import org.apache.spark.sql.execution.command.AddJarsCommand;
import org.apache.spark.sql.execution.command.CreateFunctionCommand;
import org.apache.spark.util.Utils;
import scala.jdk.javaapi.CollectionConverters;

/** Spark only logs a jar that it cannot add, and stores a function without looking for its class. This fails both. */
final class Resources {
    private Resources() {}

    static void check(SparkSession session, LogicalPlan plan) {
        if (plan instanceof AddJarsCommand add) {
            CollectionConverters.asJava(add.paths()).forEach(jar -> requireJar(session, jar));
        } else if (plan instanceof AddArchivesCommand add) {
            // Spark would keep a missing one, and fail every later task on it.
            CollectionConverters.asJava(add.paths()).forEach(archive -> open(session, "archive", archive, in -> {}));
        } else if (plan instanceof CreateFunctionCommand create) {
            for (FunctionResource resource : CollectionConverters.asJava(create.resources())) {
                if (resource.resourceType().resourceType().equals("jar")) {
                    requireJar(session, resource.uri());
                }
            }
            session.sessionState().catalog().loadFunctionResources(create.resources());
            try {
                Class.forName(create.className(), false, session.sharedState().jarClassLoader());
            } catch (ClassNotFoundException e) {
                throw new UsageException("There is no class " + create.className()
                        + ". Check its name, and name its jar with USING JAR.");
            }
        }
    }

    private static void requireJar(SparkSession session, String jar) {
        open(session, "jar", jar, in -> {
            try (ZipInputStream entries = new ZipInputStream(in)) {
                if (entries.getNextEntry() == null) {
                    throw new UsageException(jar + " is not a jar. Name another file.");
                }
            }
        });
    }

    private static void open(SparkSession session, String kind, String name, IOConsumer<InputStream> check) {
        URI uri = Utils.resolveURI(name);
        if (Set.of("ivy", "ftp").contains(uri.getScheme())) {
            return; // Spark fetches these in its own way.
        }
        boolean local = Set.of("file", "local").contains(uri.getScheme());
        Path path = local ? new Path("file", null, uri.getPath()) : new Path(uri);
        try (InputStream in =
                path.getFileSystem(session.sessionState().newHadoopConf()).open(path)) {
            check.accept(in);
        } catch (IOException e) {
            throw new UsageException("Cannot read the " + kind + " " + name
                    + ": it is missing or a directory, or you may not read it. Check its path.");
        }
    }
}
