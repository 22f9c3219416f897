//! Rules that go past a limit, and rules that are merely large. The tests and the benchmark both use them.

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(|number| line(number) + "\n").collect()
}

/// `x0`, and then each further `x` made from the one before, which `@` stands for.
fn chain(first: &str, count: usize, next: &str) -> String {
    format!("x0 = {first}\n")
        + &lines(count, |n| {
            format!("x{n} = {}", next.replace('@', &format!("x{}", n - 1)))
        })
}

/// What each is, its rules, and words of the refusal that building any vehicle must give.
pub fn refused() -> Vec<(&'static str, String, &'static str)> {
    const DEEP: usize = 100_000;
    let nested = |open: &str, close: &str| {
        format!("y = 1\nx = {}1{}", open.repeat(DEEP), close.repeat(DEEP))
    };
    let (too_deep, too_long, spent) = ("[limit]", "[limit]", "it stopped here");
    let calls = lines(60, |n| {
        format!(
            "function f{n}(a: number): number = f{0}(a) + f{0}(a + 1)",
            n - 1
        )
    });
    vec![
        ("deep brackets", nested("(", ")"), too_deep),
        ("deep lists", nested("[", "]"), too_deep),
        ("deep calls", nested("abs(", ")"), too_deep),
        ("deep items", nested("{ a = ", " }"), too_deep),
        ("deep texts", nested("\"{", "}\""), too_deep),
        (
            "deep conditions",
            nested("if yes then ", " else 0"),
            too_deep,
        ),
        ("deep what-ifs", nested("y with (y = ", ")"), too_deep),
        (
            "deep goals",
            nested("least v from 0 to ", " where yes"),
            too_deep,
        ),
        ("deep rolls", nested("roll 1d6 where ", ""), too_deep),
        (
            "deep last branches",
            nested("if no then 0 else 1 + ", ""),
            too_deep,
        ),
        (
            "deep brackets in a text",
            format!("x = \"{{{}1{}}}\"", "(".repeat(DEEP), ")".repeat(DEEP)),
            too_deep,
        ),
        ("brackets never closed", nested("(", ""), too_deep),
        (
            "deep parts",
            format!("{}{}", "part P { ".repeat(DEEP), "}".repeat(DEEP)),
            too_deep,
        ),
        ("a long sum", nested("1 + ", ""), too_long),
        ("a long power", nested("1 ^ ", ""), too_long),
        ("a long run of signs", nested("- ", ""), too_long),
        ("a long run of `not`", nested("not ", ""), too_long),
        (
            "a long path",
            nested("y.", "").replace(".1", ".y"),
            too_long,
        ),
        (
            "a long `else if`",
            nested("if no then 0 else ", ""),
            too_long,
        ),
        (
            "text that doubles",
            chain("\"ab\"", 60, "\"{@}{@}\""),
            spent,
        ),
        ("a list that doubles", chain("[1]", 60, "@ + @"), spent),
        (
            "a long text, repeated",
            chain("\"ab\"", 19, "\"{@}{@}\"") + &lines(3_000, |n| format!("y{n} = x19")),
            spent,
        ),
        (
            "a long message, repeated",
            chain("\"ab\"", 19, "\"{@}{@}\"") + &lines(3_000, |n| format!("note n{n}: x19")),
            spent,
        ),
        (
            "a list that squares",
            chain("[1, 2]", 9, "[a for a in @ for b in @]"),
            spent,
        ),
        (
            "calls that double",
            format!("function f0(a: number): number = a\n{calls}x = f60(1)"),
            spent,
        ),
        (
            "what-ifs that double",
            "y = 1\n".to_owned() + &chain("y", 60, "(@ with (y = 1)) + (@ with (y = 2))"),
            spent,
        ),
        (
            "goals inside goals",
            chain("0.3", 1, "@") + &goals(12),
            spent,
        ),
        (
            "a what-if of itself",
            "y = 1\nx: number = x with (y = y + 1)".to_owned(),
            "what-if",
        ),
        (
            "a loop that never settles",
            "x: number starting at 0 = 1 - x".to_owned(),
            "[unsettled]",
        ),
        (
            "a loop that grows",
            "x: number starting at 1 = 2 * x + 1".to_owned(),
            "[unsettled]",
        ),
        ("a long circle", chain("x20000", 20_000, "@ + 1"), "[loop]"),
        (
            "a part that holds itself",
            "part P { inner: list of P = [{}, {}] }\nx: P = {}".to_owned(),
            "[limit]",
        ),
        (
            "a billion dice",
            "input x: whole = roll 1000000000d6".to_owned(),
            "10,000",
        ),
        (
            "a billion dice, by formula",
            "input x: whole = roll dice(10 ^ 9, 6)".to_owned(),
            "10,000",
        ),
        (
            "a billion rolls",
            "input x: list of whole = roll 1_000_000_000 times 1d6".to_owned(),
            "10,000",
        ),
        (
            "a huge file",
            "# padding\n".repeat(1_700_000),
            "larger than 16 MB",
        ),
        (
            "a huge name",
            format!("x = {}", "y".repeat(4_000_000)),
            "[unknown-name]",
        ),
        (
            "a huge number",
            format!("x = {}", "9".repeat(4_000_000)),
            "too large",
        ),
        ("a huge line of nonsense", "?".repeat(4_000_000), "error["),
        (
            "a flood of unknown names",
            lines(30_000, |n| format!("value_{n} = valeu_{n}")),
            "more",
        ),
        (
            "a flood of unknown rows",
            format!(
                "table T\n  | name |\n{}",
                lines(3_000, |n| format!("  | Row {n} |"))
            ) + &lines(30_000, |n| format!("x{n} = T[\"Rwo {n}\"]")),
            "more",
        ),
        (
            "a flood of broken lines",
            lines(30_000, |n| format!("x{n} = 1 +")),
            "more",
        ),
        ("a flood of nonsense", "?\n".repeat(4_000_000), "more"),
        (
            "a flood of failures",
            lines(30_000, |n| format!("x{n} = {n} / 0")),
            "more",
        ),
    ]
}

fn goals(depth: usize) -> String {
    let goal = |n| {
        format!(
            "function g{n}(a: number): number = least v: number from 0 to 9 where v >= g{}(v) / 10 + 1",
            n - 1
        )
    };
    format!(
        "function g0(a: number): number = x1\n{}y = g{depth}(1)",
        lines(depth, goal)
    )
}

/// Something that can be made any size: its rules, its vehicle as JSON lines, and what `total` then comes to.
pub struct Large {
    pub what: &'static str,
    pub rules: String,
    pub fleet: String,
    pub total: usize,
}

pub fn large(size: usize) -> Vec<Large> {
    let one = |what, rules: String, inputs: String, total| Large {
        what,
        rules,
        fleet: format!("{{{inputs}}}\n"),
        total,
    };
    let list = |key: &str, element: &dyn Fn(usize) -> String| {
        format!(
            "\"{key}\": [{}]",
            (1..=size).map(element).collect::<Vec<_>>().join(", ")
        )
    };
    let sheet = "sheet \"Sum\" { total }\n";
    let forward = chain("0", size, "@ + 1");
    let backward: String = forward
        .lines()
        .rev()
        .flat_map(|line| [line, "\n"])
        .collect();
    let rows = |key: fn(usize) -> String| lines(size, |n| format!("  | {} | 2 |", key(n)));
    let link = "part Link {\n  input name: text\n  input before: one of links when name != \"L1\"\n  \
                place: number = if name == \"L1\" then 1 else before.place + 1\n}\ninput links: list of Link\n";
    let before = |n: usize| {
        if n > 1 {
            format!(", \"before\": \"L{}\"", n - 1)
        } else {
            String::new()
        }
    };
    vec![
        one("definitions", format!("{forward}total = x{size}\n{sheet}"), String::new(), size),
        one("definitions, last first", format!("total = x{size}\n{backward}{sheet}"), String::new(), size),
        one(
            "named rows",
            format!("table T\n  | name | n |\n{}total = sum(T[r].n for r in T)\n", rows(|n| format!("Row {n}"))),
            String::new(),
            2 * size,
        ),
        one(
            "banded rows",
            format!("table T\n  | key: number | n |\n{}total = sum(T[r.n].n for r in T)\n", rows(|n| format!("up to {n}"))),
            String::new(),
            2 * size,
        ),
        one(
            "items",
            "part Crate {\n  input n: whole\n  weight = 3 * n\n}\ninput crates: list of Crate\ntotal = sum(crates.weight)\n"
                .to_owned(),
            list("crates", &|_| "{\"n\": 1}".to_owned()),
            3 * size,
        ),
        one(
            "linked items",
            format!("{link}total = max(links.place)\n"),
            list("links", &|n| format!("{{\"name\": \"L{n}\"{}}}", before(n))),
            size,
        ),
        one(
            "house rules",
            "total = 0\n".to_owned() + &lines(size, |n| format!("house rule r{n} {{ change total = previous + 1 }}")),
            list("house_rules", &|n| format!("\"r{n}\"")),
            size,
        ),
        Large {
            what: "vehicles",
            rules: "input n: whole\ntotal = 2 * n\n".to_owned(),
            fleet: lines(size, |n| format!("{{\"n\": {n}}}")),
            total: 2 * size,
        },
    ]
}

/// The files of a chain of carriers, from `0.toml` on, in which each holds two of the next.
pub fn carriers(count: usize) -> Vec<(String, String)> {
    let rules =
        "ruleset chain\ninput held: list of design = []\nhulls: whole = 1 + sum(held.hulls)\n";
    let carrier = |at: usize| {
        let held = format!("held = [\"./{0}.toml\", \"{0}.toml\"]\n", at + 1);
        let text = format!(
            "ruleset = \"./chain.rules\"\n{}",
            if at < count { &held } else { "" }
        );
        (format!("{at}.toml"), text)
    };
    let rules = ("chain.rules".to_owned(), rules.to_owned());
    (0..=count).map(carrier).chain([rules]).collect()
}
