package dev.winnow.cli;

import dev.winnow.cli.command.Action;
import dev.winnow.cli.command.Console;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
        description = "Print the script that completes commands and options in bash and zsh.",
        footer = "  winnow completion > ~/.local/share/bash-completion/completions/winnow")
final class CompletionCommand implements Action {
    @Override
    public void run(Console console) {
        AutoComplete.bash("winnow", Arguments.allCommands()).lines().forEach(console.out()::record);
    }
}
