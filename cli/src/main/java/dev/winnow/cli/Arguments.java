package dev.winnow.cli;

import dev.winnow.UsageException;
import dev.winnow.cli.advise.AdviseCommand;
import dev.winnow.cli.command.Action;
import dev.winnow.cli.command.PredicateArgument;
import dev.winnow.cli.demo.DemoCommand;
import dev.winnow.cli.filter.FilterCommand;
import dev.winnow.cli.inspect.InspectCommand;
import dev.winnow.cli.query.CheckCommand;
import dev.winnow.cli.query.ExplainCommand;
import dev.winnow.cli.query.FilesCommand;
import dev.winnow.cli.query.FindCommand;
import dev.winnow.cli.rewrite.RewriteCommand;
import dev.winnow.cli.serve.BackendCommand;
import dev.winnow.cli.serve.ServeCommand;
import dev.winnow.cli.sql.SqlCommand;
import dev.winnow.cli.upkeep.DropCommand;
import dev.winnow.cli.upkeep.IndexCommand;
import dev.winnow.cli.upkeep.RebuildCommand;
import dev.winnow.cli.upkeep.RefreshCommand;
import dev.winnow.cli.upkeep.StatusCommand;
import dev.winnow.cli.upkeep.VerifyCommand;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns the words of a command line into the action that they ask for. */
final class Arguments {
    private static final Map<String, Class<? extends Action>> COMMANDS = new LinkedHashMap<>();

    static {
        COMMANDS.put("demo", DemoCommand.class);
        COMMANDS.put("index", IndexCommand.class);
        COMMANDS.put("find", FindCommand.class);
        COMMANDS.put("explain", ExplainCommand.class);
        COMMANDS.put("files", FilesCommand.class);
        COMMANDS.put("check", CheckCommand.class);
        COMMANDS.put("filter", FilterCommand.class);
        COMMANDS.put("status", StatusCommand.class);
        COMMANDS.put("refresh", RefreshCommand.class);
        COMMANDS.put("rebuild", RebuildCommand.class);
        COMMANDS.put("verify", VerifyCommand.class);
        COMMANDS.put("drop", DropCommand.class);
        COMMANDS.put("inspect", InspectCommand.class);
        COMMANDS.put("rewrite", RewriteCommand.class);
        COMMANDS.put("advise", AdviseCommand.class);
        COMMANDS.put("serve", ServeCommand.class);
        COMMANDS.put("backend", BackendCommand.class);
        COMMANDS.put("sql", SqlCommand.class);
        COMMANDS.put("completion", CompletionCommand.class);

        // Otherwise picocli searches every jar for Groovy, and loads classes for converters that no option uses.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
    }

    private Arguments() {}

    static Action parse(String... args) {
        if (args.length > 0 && args[0].equals("help")) {
            return args.length > 1 && COMMANDS.containsKey(args[1]) ? parse(args[1], "--help") : parse("--help");
        }
        CommandLine winnow = commandLine(args.length == 0 ? "" : args[0]);
        ParseResult result;
        try {
            result = winnow.parseArgs(PredicateArgument.shield(args));
        } catch (ParameterException e) {
            // A misplaced argument may be any address with a secret in it, and hiding too much costs nothing here.
            throw new UsageException(describe(e).replaceAll("://.*@", "://...@"));
        }
        List<CommandLine> named = result.asCommandLineList();
        CommandLine command = named.get(named.size() - 1);
        if (result.isVersionHelpRequested()) {
            String version = Main.class.getPackage().getImplementationVersion();
            return console -> console.out().line("winnow " + Objects.requireNonNullElse(version, "(unpackaged)"));
        }
        if (!result.hasSubcommand() || named.stream().anyMatch(CommandLine::isUsageHelpRequested)) {
            return console -> command.getUsageMessage(Ansi.OFF).lines().forEach(console.out()::line);
        }
        return command.getCommand();
    }

    static CommandLine allCommands() {
        return commandLine("");
    }

    /** Reading a command's annotations takes milliseconds, so only the one that is named is read. */
    private static CommandLine commandLine(String firstWord) {
        CommandSpec spec = CommandSpec.create().name("winnow");
        spec.usageMessage()
                .customSynopsis("winnow COMMAND [ARGUMENT...] [OPTION...]")
                .description("Indexes Parquet and ORC files where they are, and looks rows up in them.")
                .commandListHeading("%nCommands:%n")
                .optionListHeading("%n")
                .footer(
                        "",
                        "Examples:",
                        "  winnow demo",
                        "  winnow index data/events user_id",
                        "  winnow find data/events \"user_id = 42\"",
                        "",
                        "'winnow COMMAND --help' describes a command.",
                        "Exit status: 0 success (also for no rows), 1 failure, 2 wrong usage.");
        spec.addOption(helpOption());
        spec.addOption(OptionSpec.builder("-V", "--version")
                .versionHelp(true)
                .description("Print the version.")
                .build());
        CommandLine winnow = new CommandLine(spec);
        for (String name : COMMANDS.containsKey(firstWord) ? List.of(firstWord) : COMMANDS.keySet()) {
            CommandLine command = new CommandLine(COMMANDS.get(name));
            addHelp(command);
            winnow.addSubcommand(name, command);
        }
        return winnow.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setSeparator("=");
    }

    private static void addHelp(CommandLine command) {
        command.getCommandSpec()
                .addOption(helpOption())
                .usageMessage()
                .abbreviateSynopsis(true)
                .sortOptions(false)
                .longOptionsMaxWidth(24)
                .parameterListHeading("%n")
                .footerHeading("%nExamples:%n");
        command.getSubcommands().values().forEach(Arguments::addHelp);
    }

    private static OptionSpec helpOption() {
        return OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .order(Integer.MAX_VALUE)
                .description("Print this help.")
                .build();
    }

    private static String describe(ParameterException problem) {
        CommandSpec command = problem.getCommandLine().getCommandSpec();
        String help = " See '" + command.qualifiedName() + " --help'.";
        if (!(problem instanceof UnmatchedArgumentException unmatched)) {
            String message = String.valueOf(problem.getMessage());
            return message + (message.endsWith(".") ? "" : ".") + help;
        }
        String word = "'" + unmatched.getUnmatched().get(0) + "'.";
        List<String> suggestions = unmatched.getSuggestions();
        String hint = suggestions.isEmpty() ? "" : " Did you mean " + String.join(" or ", suggestions) + "?";
        if (unmatched.isUnknownOption()) {
            return "There is no option " + word + hint + help;
        }
        if (!command.subcommands().isEmpty()) {
            return "There is no command " + word + hint + help;
        }
        return "Unexpected argument " + word + " Put quotes around a predicate or a path with spaces." + help;
    }
}
