package dev.winnow;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import dev.winnow.spi.Storages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    /** Found from a main class, since ArchUnit knows test classes only in the usual build directory. */
    private static final JavaClasses CORE = new ClassFileImporter()
            .importUrl(Table.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void packagesHaveNoCycles() {
        slices().assignedFrom(new SliceAssignment() {
                    /** The API's values lie below everything else, and its entry point above. */
                    @Override
                    public SliceIdentifier getIdentifierOf(JavaClass type) {
                        boolean entry = type.getName().equals(Table.class.getName())
                                || type.getName().equals(SourcedTable.class.getName());
                        return type.getName().startsWith("dev.winnow.")
                                ? SliceIdentifier.of(entry ? "Table" : type.getPackageName())
                                : SliceIdentifier.ignore();
                    }

                    @Override
                    public String getDescription() {
                        return "packages";
                    }
                })
                .should()
                .beFreeOfCycles()
                .check(CORE);
    }

    /** Reads the sources, so that it also holds for the modules that this build leaves out. */
    @ParameterizedTest
    @CsvSource({
        "spark, spark",
        "trino, trino",
        "remote, s3|redis|s3server",
        "sql, sql|spark\\.spi|cli\\.spi",
        "lakes, lakes"
    })
    void enginesUseOnlyTheApiAndTheSpi(String module, String own) throws IOException {
        Pattern internal = Pattern.compile("(?<!\")dev\\.winnow\\.(?!(spi|filter|" + own + ")\\b)[a-z][\\w.]*");
        List<Path> sources;
        try (Stream<Path> files = Files.walk(Path.of("..", module))) {
            sources = files.filter(file -> file.toString().matches(".*src.(main|shims).*\\.java"))
                    .toList();
        }
        assertThat(sources).isNotEmpty();
        for (Path source : sources) {
            assertThat(internal.matcher(Files.readString(source)).results().map(MatchResult::group))
                    .as("%s", source)
                    .isEmpty();
        }
    }

    @Test
    void onlyOrcAndRemoteFilesNeedHadoop() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.winnow.orc", "dev.winnow.hadoop")
                .and()
                .areNotAssignableTo(Storages.class)
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.hadoop..")
                .check(CORE);
    }
}
