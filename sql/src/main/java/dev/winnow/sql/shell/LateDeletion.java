package dev.winnow.sql.shell;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.spark.sql.execution.datasources.SQLHadoopMapReduceCommitProtocol;
import scala.collection.immutable.Seq;

/**
 * Deletes what an overwrite replaces only once the new files are in place, as Hive does. Spark deletes it first, so a
 * query that fails or is cancelled would leave no rows at all.
 */
public final class LateDeletion extends SQLHadoopMapReduceCommitProtocol {
    private static final long serialVersionUID = 1;

    /** Only the driver deletes. */
    private final transient List<Path> replaced = new ArrayList<>();

    public LateDeletion(String jobId, String path, boolean dynamicPartitionOverwrite) {
        super(jobId, path, dynamicPartitionOverwrite);
    }

    @Override
    public boolean deleteWithJob(FileSystem files, Path directory, boolean recursive) {
        try {
            if (!files.getFileStatus(directory).isDirectory()) {
                return files.delete(directory, recursive);
            }
            for (FileStatus entry : files.listStatus(directory)) {
                if (mayBeWrittenAgain(entry.getPath().getName())) {
                    delete(files, entry.getPath());
                } else {
                    replaced.add(entry.getPath());
                }
            }
            return true;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A new data file has the job's id in its name. Partition folders are met only in Spark's static overwrite mode. */
    private static boolean mayBeWrittenAgain(String name) {
        return name.equals("_temporary") || name.equals("_SUCCESS") || name.contains("=");
    }

    @Override
    public void commitJob(JobContext job, Seq<TaskCommitMessage> tasks) {
        super.commitJob(job, tasks);
        try {
            for (Path old : replaced) {
                delete(old.getFileSystem(job.getConfiguration()), old);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void delete(FileSystem files, Path path) throws IOException {
        if (!files.delete(path, true) && files.exists(path)) {
            throw new IOException("Cannot delete " + path + ", which the statement replaces. Delete it yourself.");
        }
    }
}
