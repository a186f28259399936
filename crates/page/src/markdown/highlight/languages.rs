//! The table of languages.

use super::syntax::Trait::{
    AnyCase, BareText, CapitalTypes, Characters, Commands, Hyphens, RawSingleQuotes,
    RegularExpressions, Sections, StringPrefixes,
};
use super::syntax::{LIKE_C, LIKE_SCRIPT, PLAIN, Syntax};

const TRIPLE: &str = "\"\"\"";
const FLOW_AND_ERRORS: &str =
    "break case catch continue default do else finally for if new return switch throw try while";

pub fn find(name: &str) -> Option<&'static Syntax> {
    LANGUAGES.iter().find(|syntax| syntax.names.split(' ').any(|known| known == name))
}

static LANGUAGES: &[Syntax] = &[
    Syntax {
        names: "javascript js jsx mjs cjs typescript ts tsx mts cts",
        keywords: &[
            FLOW_AND_ERRORS,
            "abstract as async await class const debugger declare delete enum export \
            extends from function implements import in infer instanceof interface \
            keyof let namespace of private protected public readonly satisfies \
            static super this type typeof var void yield",
        ],
        types: "any bigint boolean never number object string symbol unknown",
        constants: "true false null undefined NaN Infinity",
        long_quotes: &["`"],
        traits: &[CapitalTypes, RegularExpressions],
        ..LIKE_C
    },
    Syntax {
        names: "python py python3 pyi starlark",
        keywords: &["and as assert async await break case class continue def del elif else \
            except finally for from global if import in is lambda match nonlocal not \
            or pass raise return try while with yield"],
        types: "bool bytes dict float int list object set str tuple",
        constants: "True False None self cls",
        long_quotes: &[TRIPLE, "'''"],
        directives: b"@",
        traits: &[CapitalTypes, StringPrefixes],
        ..LIKE_SCRIPT
    },
    Syntax {
        names: "bash sh shell zsh fish ksh",
        keywords: &["alias case declare do done elif else esac exit export fi for function if \
            in local readonly return set source then unset until while"],
        long_quotes: &["\"", "'"],
        variables: b"$",
        traits: &[BareText, Commands, RawSingleQuotes],
        ..LIKE_SCRIPT
    },
    Syntax {
        names: "json jsonc json5 jsonl ndjson",
        key_ends: b":",
        directives: b"",
        traits: &[],
        ..LIKE_C
    },
    Syntax {
        names: "yaml yml",
        key_ends: b":",
        variables: b"$",
        traits: &[BareText, RawSingleQuotes],
        ..LIKE_SCRIPT
    },
    Syntax {
        names: "rust rs",
        keywords: &["as async await break const continue crate dyn else enum extern fn for if \
            impl in let loop match mod move mut pub ref return self static struct \
            super trait type unsafe use where while"],
        types: "bool char f32 f64 i8 i16 i32 i64 i128 isize str u8 u16 u32 u64 u128 \
            usize",
        constants: "true false",
        long_quotes: &["\""],
        directives: b"#",
        traits: &[CapitalTypes, Characters],
        ..LIKE_C
    },
    Syntax {
        names: "go golang",
        keywords: &["break case chan const continue default defer else fallthrough for func \
            go goto if import interface map package range return select struct \
            switch type var"],
        types: "any bool byte error float32 float64 int int8 int16 int32 int64 rune \
            string uint uint8 uint16 uint32 uint64 uintptr",
        constants: "true false nil iota",
        long_quotes: &["`"],
        traits: &[],
        ..LIKE_C
    },
    Syntax {
        names: "c h cpp c++ cc cxx hpp cuda objc objective-c glsl",
        keywords: &[
            FLOW_AND_ERRORS,
            "auto class co_await co_return concept const constexpr decltype delete \
            enum explicit extern final friend goto inline mutable namespace noexcept \
            operator override private protected public requires sizeof static struct \
            template this typedef typename union using virtual volatile",
        ],
        types: "bool char double float int long short signed unsigned void size_t \
            ssize_t int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t \
            uint64_t",
        constants: "true false NULL nullptr",
        directives: b"#@",
        traits: &[CapitalTypes, Characters],
        ..LIKE_C
    },
    Syntax {
        names: "java groovy gradle",
        keywords: &[
            FLOW_AND_ERRORS,
            "abstract assert class def enum extends final implements import \
            instanceof interface package permits private protected public record \
            sealed static super synchronized this throws var volatile yield",
        ],
        types: "boolean byte char double float int long short void",
        long_quotes: &[TRIPLE],
        ..LIKE_C
    },
    Syntax {
        names: "csharp cs c#",
        keywords: &[
            FLOW_AND_ERRORS,
            "abstract as async await base class const delegate enum event foreach get \
            in init interface internal is lock namespace out override params partial \
            private protected public readonly record ref sealed set static struct \
            this typeof using var virtual when where yield",
        ],
        types: "bool byte char decimal double float int long object short string uint \
            ulong void",
        long_quotes: &[TRIPLE],
        directives: b"#",
        ..LIKE_C
    },
    Syntax {
        names: "kotlin kt kts",
        keywords: &["abstract as break by catch class companion const continue data do else \
            enum finally for fun if import in init inline interface internal is \
            lateinit object open override package private protected public return \
            sealed super suspend this throw try typealias val var when while"],
        long_quotes: &[TRIPLE],
        ..LIKE_C
    },
    Syntax {
        names: "swift",
        keywords: &[
            FLOW_AND_ERRORS,
            "actor any as async await class defer deinit enum extension fileprivate \
            final func guard import in init inout is let mutating override private \
            protocol public repeat self some static struct super throws typealias \
            var weak where",
        ],
        constants: "true false nil",
        long_quotes: &[TRIPLE],
        ..LIKE_C
    },
    Syntax {
        names: "scala sbt",
        keywords: &[
            FLOW_AND_ERRORS,
            "abstract class def enum extends final given implicit import lazy match \
            object override package private protected sealed then this trait type \
            using val var with yield",
        ],
        long_quotes: &[TRIPLE],
        traits: &[CapitalTypes, Characters],
        ..LIKE_C
    },
    Syntax {
        names: "dart",
        keywords: &[
            FLOW_AND_ERRORS,
            "abstract as async await class const enum export extends factory final \
            get implements import in is late mixin required set static super this \
            typedef var with yield",
        ],
        types: "bool double dynamic int num void",
        long_quotes: &[TRIPLE, "'''"],
        ..LIKE_C
    },
    Syntax {
        names: "php",
        keywords: &[
            FLOW_AND_ERRORS,
            "abstract as class const echo elseif enum extends final fn foreach \
            function implements include instanceof interface match namespace php \
            private protected public readonly require require_once static trait use \
            yield",
        ],
        types: "array bool float int mixed string void",
        line_comments: &["//", "#"],
        variables: b"$",
        ..LIKE_C
    },
    Syntax {
        names: "ruby rb",
        keywords: &["alias and begin break case class def do else elsif end ensure for if in \
            include module next not or private raise require rescue return self \
            super then unless until when while yield"],
        constants: "true false nil",
        variables: b"@$",
        key_ends: b":",
        traits: &[CapitalTypes, RegularExpressions],
        ..LIKE_SCRIPT
    },
    Syntax {
        names: "perl pl",
        keywords: &["and die else elsif eq for foreach if last local my ne next not or our \
            package print return sub unless until use while"],
        variables: b"$@%",
        traits: &[RegularExpressions],
        ..LIKE_SCRIPT
    },
    Syntax {
        names: "lua",
        keywords: &["and break do else elseif end for function goto if in local not or repeat \
            return then until while"],
        constants: "true false nil",
        line_comments: &["--"],
        block_comment: Some(("--[[", "]]")),
        ..PLAIN
    },
    Syntax {
        names: "r",
        keywords: &["break else for function if in next repeat return while"],
        constants: "TRUE FALSE NULL NA NaN Inf",
        ..LIKE_SCRIPT
    },
    Syntax {
        names: "julia jl",
        keywords: &["begin break catch const continue do else elseif end export for function \
            if import in let macro module mutable return struct try using where \
            while"],
        constants: "true false nothing",
        long_quotes: &[TRIPLE],
        directives: b"@",
        traits: &[CapitalTypes, Characters],
        ..LIKE_SCRIPT
    },
    Syntax {
        names: "elixir ex exs",
        keywords: &["after alias and case cond def defmacro defmodule defp defstruct do else \
            end fn for if import in not or raise receive require rescue try unless \
            use when with"],
        constants: "true false nil",
        long_quotes: &[TRIPLE],
        directives: b"@",
        key_ends: b":",
        traits: &[CapitalTypes],
        ..LIKE_SCRIPT
    },
    Syntax {
        names: "haskell hs elm",
        keywords: &["case class data deriving do else if import in instance let module \
            newtype of qualified then type where"],
        line_comments: &["--"],
        block_comment: Some(("{-", "-}")),
        traits: &[CapitalTypes, Characters],
        ..PLAIN
    },
    Syntax {
        names: "zig",
        keywords: &["and break catch comptime const continue defer else enum errdefer error \
            fn for if inline or orelse pub return struct switch test try union var \
            while"],
        types: "bool f32 f64 i32 i64 u8 u16 u32 u64 usize void",
        constants: "true false null undefined",
        ..LIKE_C
    },
    Syntax {
        names: "sql mysql postgresql postgres pgsql plsql sqlite tsql",
        keywords: &["add all alter analyze and as asc begin between by cascade case check \
            column commit conflict constraint create cross database default delete \
            desc distinct do drop else end except exists explain foreign from full \
            function grant group having if ilike in index inner insert intersect \
            into is join key left like limit not offset on or order outer over \
            partition primary recursive references replace returning returns right \
            rollback select set table then trigger truncate union unique update \
            using values view when where window with"],
        types: "bigint bigserial blob boolean char date datetime decimal double float \
            int integer interval json jsonb numeric real serial smallint text \
            timestamp timestamptz uuid varchar",
        line_comments: &["--"],
        block_comment: Some(("/*", "*/")),
        traits: &[AnyCase, RawSingleQuotes],
        ..PLAIN
    },
    Syntax {
        names: "css scss sass less",
        keywords: &["important"],
        constants: "auto inherit initial none transparent unset",
        variables: b"$#.",
        key_ends: b":",
        traits: &[Hyphens],
        ..LIKE_C
    },
    Syntax {
        names: "toml ini cfg conf properties env dotenv editorconfig",
        line_comments: &["#", ";"],
        long_quotes: &[TRIPLE, "'''"],
        key_ends: b"=",
        traits: &[BareText, Sections, RawSingleQuotes],
        ..LIKE_SCRIPT
    },
    Syntax {
        names: "powershell ps1 pwsh ps",
        keywords: &["begin break catch class continue do else elseif end finally for foreach \
            function if in param process return switch throw try until while"],
        block_comment: Some(("<#", "#>")),
        variables: b"$",
        traits: &[AnyCase, BareText, Commands, RawSingleQuotes],
        ..LIKE_SCRIPT
    },
    Syntax {
        names: "dockerfile docker containerfile",
        keywords: &["ADD ARG AS CMD COPY ENTRYPOINT ENV EXPOSE FROM HEALTHCHECK LABEL ONBUILD \
            RUN SHELL STOPSIGNAL USER VOLUME WORKDIR"],
        variables: b"$",
        traits: &[BareText],
        ..LIKE_SCRIPT
    },
    Syntax {
        names: "makefile make mk just",
        keywords: &["define else endef endif export ifdef ifeq ifndef ifneq include"],
        variables: b"$",
        key_ends: b":=",
        traits: &[BareText],
        ..LIKE_SCRIPT
    },
    Syntax {
        names: "nginx cmake",
        constants: "on off ON OFF",
        variables: b"$",
        traits: &[BareText, Commands],
        ..LIKE_SCRIPT
    },
    Syntax {
        names: "hcl terraform tf",
        keywords: &["data dynamic for if in locals module output provider resource terraform \
            variable"],
        line_comments: &["#", "//"],
        key_ends: b"=",
        traits: &[Hyphens],
        ..LIKE_C
    },
    Syntax {
        names: "graphql gql",
        keywords: &["directive enum extend fragment implements input interface mutation on \
            query scalar schema subscription type union"],
        long_quotes: &[TRIPLE],
        variables: b"$",
        directives: b"@",
        traits: &[CapitalTypes],
        ..LIKE_SCRIPT
    },
    Syntax {
        names: "protobuf proto",
        keywords: &["enum import map message oneof option optional package repeated reserved \
            returns rpc service stream syntax"],
        types: "bool bytes double float int32 int64 sint32 sint64 string uint32 uint64",
        ..LIKE_C
    },
    Syntax {
        names: "http",
        keywords: &["DELETE GET HEAD OPTIONS PATCH POST PUT"],
        key_ends: b":",
        traits: &[BareText],
        ..LIKE_SCRIPT
    },
];
