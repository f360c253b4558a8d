//! `zspv completions`: scripts for shells, made from the table of commands.

use super::arguments::Arguments;
use super::commands::{COMMANDS, CommandSyntax, FlagSyntax};
use super::{Outcome, output};

pub fn run(arguments: &Arguments) -> Outcome {
    let script = match arguments.only_operand()?.to_str() {
        Some("bash") => bash(),
        Some("zsh") => format!("autoload -U +X bashcompinit && bashcompinit\n{}", bash()),
        Some("fish") => COMMANDS.iter().map(fish).collect(),
        _ => return Err(arguments.wrong_operands()),
    };
    output::print(script.as_bytes()).map(|()| Vec::new())
}

fn words(words: impl Iterator<Item = &'static str>) -> String {
    words.collect::<Vec<_>>().join(" ")
}

fn bash() -> String {
    let arms = |command: &CommandSyntax| {
        let name = command.names[0];
        let values =
            |flag: &FlagSyntax| format!("        {name}:{}:*) words='{}' ;;\n", flag.names[0], words(flag.choices()));
        let listed: String = command.all_flags().filter(|flag| flag.choices().next().is_some()).map(values).collect();
        format!(
            "{listed}        {name}:*:-*) words='{}' ;;\n",
            words(command.all_flags().flat_map(|flag| flag.names).copied())
        )
    };
    format!(
        r#"_zspv() {{
    local current=${{COMP_WORDS[COMP_CWORD]}} words=
    case ${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD-1]}}:$current in
{}    esac
    if [ "$COMP_CWORD" = 1 ]; then words='{}'; fi
    COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -o default -F _zspv zspv
"#,
        COMMANDS.iter().map(arms).collect::<String>(),
        words(COMMANDS.iter().map(|command| command.names[0])),
    )
}

fn fish(command: &CommandSyntax) -> String {
    let name = command.names[0];
    let quoted = |text: &str| format!("'{}'", text.replace('\'', r"\'"));
    let line = |flag: &FlagSyntax| {
        let spell = |spelling: &&str| {
            spelling.strip_prefix("--").map_or(format!(" -o {}", &spelling[1..]), |long| format!(" -l {long}"))
        };
        let value = match words(flag.choices()) {
            _ if flag.value.is_empty() => String::new(),
            choices if choices.is_empty() => " -r".into(),
            choices => format!(" -x -a '{choices}'"),
        };
        let spellings: String = flag.names.iter().map(spell).collect();
        format!(
            "complete -c zspv -n '__fish_seen_subcommand_from {name}'{spellings}{value} -d {}\n",
            quoted(flag.summary)
        )
    };
    let flags: String = command.all_flags().map(line).collect();
    format!("complete -c zspv -f -n __fish_use_subcommand -a {name} -d {}\n{flags}", quoted(command.summary))
}
