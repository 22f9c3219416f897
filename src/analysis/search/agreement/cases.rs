//! The random rulesets that the tape is tried on.

use proptest::prelude::*;
use proptest::sample::select;

/// A little of everything in the language. Each `@` is a random formula.
pub const RULES: &str = r#"ruleset mix
table Kinds
  | name | size | share   | fast: yes/no |
  | A    | 0.1  | 3 * x   | yes          |
  | B    | 0.3  | --      | no           |
  | C    | 4.35 | 1 / n   | yes          |
table Bands
  | key: number | value | kind: Kinds |
  | under 0     | -1    | B           |
  | 0 to 0.3    | 0.5   | A           |
  | 0.6 to 2    | --    | C           |
  | over 3      | 7     | A           |
table Curve interpolate
  | key: number | value |
  | -1          | 4     |
  | 0.3         | 0.1   |
  | 2           | --    |
  | 9           | 30    |
table Slope interpolate
  | key: number | value | count: whole | mood: text |
  | -2          | x     | 0            | calm       |
  | 0.1         | 1 / n | 21           | calm       |
  | 0.4         | --    | 24           | wild       |
  | 3           | 8     | 50           | wild       |
table Field by across, down interpolate
  | across: number | down: number | value |
  | -1             | -1           | 2     |
  | -1             | 2            | 5     |
  | 0.3            | 0            | 7     |
  | 0.3            | 3            | n     |
  | 4              | 1            | --    |
  | 4              | 5            | 0.1   |
table Throws
  | name | low: d6 | high: d6 |
  | Red  | 1-5     | --       |
  | Blue | 6       | 1-6      |

table Grid
  | row \ column | A | B  | C   |
  | Red          | 1 | -- | 0.2 |
  | Blue         | 0 | 3  | x   |
table Fits by kind, name
  | kind | name | value |
  | A    | P    | 1     |
  | A    | Q    | 2     |
  | B    | Q    | 3     |
  | C    | Q    | 4     |
  | C    | R    | 5     |
input x: number = 0.1
input n: whole from -1 to 3 = 1
input long: number = 2
input kind: Kinds = "A"
input fit: Fits[kind] = "Q"
input colour: one of "Red", "Blue" = "Red"
input on: yes/no = yes
input extra: number from x when on = 0.3
input lost: number
input things: list of Thing
input kinds: list of Kinds = ["A"]
input fits: list of Fits[kind] = []
input gear: list of Gear = []
part Gear {
  input sort: Kinds
  input count: whole from 0 to n + 1 = 1
  weight: number = count * sort.size
  violation rare when sort == "C" and count > 1: "rare"
}
ordered = sort(things by count, sort)
part Thing {
  input name: text
  input count: whole from 0 = 1
  input sort: Kinds = "C"
  input beside: one of things = "One"
  weight: number when count != 3 = count * sort.size + x
  violation heavy when count > n + 3 and beside.count > 1: "heavy"
}
spares: list of Thing = [{ name = k.name, count = n * 2, sort = k } for k in Kinds if k.size > x * 8]
function twice(y: number): number = y + y * x
looped: number starting at 0 = x + looped / 2
unlooped: number starting at 0 = if n > 9 then 1 else x
hull: number starting at 1 = 2 + (if is_braced then plating / 4 else long)
plating: number starting at 0 = kind.size + hull / 3
is_braced: yes/no starting at no = on or is_braced
runaway: number starting at 1 = if n > 2 then runaway * 1e9 + 1 else 1 + runaway / 8
wary: number starting at 0 = if on then runaway else 3
ratchet: number starting at 0 = max(ratchet, 5 - settled)
settled: number starting at 0 = min(settled + 1, 3)
random_loop: number starting at 0 = random_loop / 16 + (@)
label = "{kind} {x}"
first_value: number = @
second_value: number = @
violation one when @: "one"
error two when @: "two"
warning three when @: "three"
with heavier
house rule heavier {
  change spares["C"].count = previous + 1
  change things["Two"].weight = previous + n
}
"#;

pub const VEHICLE: &str = r#"things = [{ name = "One" }, { name = "Two", count = 2, sort = "A" }]
"#;

/// Those with a `+` are added, and not varied.
pub const AXES: [&str; 16] = [
    "x=-0.2..0.4:0.1",
    "n",
    "long=-1..2:0.01",
    "kind",
    "fit",
    "colour",
    "on",
    "extra=0, 0.3, --",
    "things[1].count=0..4",
    "things[2].sort",
    "things[2].beside=One,Two,Three",
    "+kinds",
    "+fits=P..Q",
    "+gear.sort",
    "+things.name=Three,Four",
    "+things.count=0, 3, --",
];

/// Many of these meet at a comparison's or a band's edge only on paper, which tests the tolerance.
const NUMBERS: &[&str] = &[
    "x",
    "x",
    "n",
    "n",
    "long",
    "0",
    "1",
    "3",
    "0.1",
    "0.2",
    "0.3",
    "1e300",
    "(x + 0.2)",
    "(x * 3)",
    "(long - 0.7)",
    "extra",
    "kind.size",
    "kind.share",
    "fit.value",
    "Grid[colour, kind]",
    "things[1].weight",
    "things[2].beside.count",
    "sum(things.weight)",
    "count(spares)",
    "max(spares.weight)",
    "product(t.count for t in things + spares if t.sort.fast)",
    "first(spares).count",
    "things[\"Two\"].weight",
    "Curve[x].value",
    "unlooped",
    "position(kind, Kinds)",
    "first(sort(Kinds by -size)).size",
    "sum(count(g) * x for g in group(Kinds by fast))",
    "count(distinct([kind, things[2].sort]))",
    "sum([1 to 3])",
    "sum(kinds.size) + sum(fits.value)",
    "sum(gear.weight)",
    "Slope[x].value",
    "Slope[long].count",
    "looped",
    "hull",
    "plating",
    "ratchet",
    "wary",
    "(least v from 0 to 9 where v * v >= n)",
    "(greatest v: whole from 0 to 40 where (hull with (long = v)) < 20)",
    "sum([1 to n])",
    "first(ordered).weight",
    "first(sort([things[2].weight, things[\"Two\"].beside.count]))",
    "sum([1 to things[1].count])",
    "position(things[1], sort(things by count, sort))",
];
const RARE_NUMBERS: &[&str] = &["lost", "runaway", "things[n].count"];
const OF_NUMBERS: &[&str] = &[
    "($1 + $2)",
    "($1 - $2)",
    "($1 * $2)",
    "($1 / $2)",
    "($1 ^ $2)",
    "min($1, $2)",
    "max($1, $2)",
    "mod($1, $2)",
    "round($1, $2)",
    "floor($1)",
    "ceil($1, 0.1)",
    "round($1)",
    "sqrt($1)",
    "ln($1)",
    "abs($1)",
    "(-$1)",
    "twice($1)",
    "(extra with (x = $1))",
    "clamp($1, 0, $2)",
    "Bands[$1].value",
    "Bands[$1].kind.size",
    "Curve[$1].value",
    "Slope[$1].value",
    "Field[$1, $2].value",
    "(if $? then Slope[$1] else Slope[0.1]).value",
    "(least v from -1 to 9 where v + $1 >= $2)",
    "(greatest v: whole from floor($1) to 9 where (twice(v) with (x = v)) <= $2)",
    "(looped with (x = $1))",
    "first(sort([$1, $2]))",
    "(if $? then $1 else $2)",
    "(if $? then $1 else 1)",
    "(twice(kind.share) with (x = $1))",
    "(things[1].weight with (things[1].count = floor($1), x = $2))",
    "sum(k.size * $1 for k in Kinds if k.size < $2)",
    "min(y for y in [$1, $2] if y > 0)",
    "(if $? then kind else things[2].sort).size",
    "first([y for y in [$1, 2] if y < 1], $2)",
    "sum(if $? then [$1] else [$2, 1])",
    "sum([$1, $2 when $?])",
];
const TRUTHS: &[&str] = &[
    "on",
    "kind.fast",
    "colour == \"Red\"",
    "kind == things[2].sort",
    "exists(extra)",
    "exists(kind.share)",
    "exists(Throws[colour].low)",
    "exists(Throws[colour].high)",
    "given(extra)",
    "lower(join([kind, colour], title)) == \"amixred\"",
    "exists(Grid[colour, kind])",
    "exists(things[1].weight)",
    "exists(things[n])",
    "kind is one of spares.sort",
    "n is one of 1d2",
    "any(t.count == n for t in things)",
    "exists(Fits[kind, \"P\"].value)",
    "exists(things[colour].count)",
];
const OF_TRUTHS: &[&str] = &[
    "$1 < $2",
    "$1 <= $2",
    "$1 == $2",
    "$1 != $2",
    "$1 > $2",
    "$1 >= $2",
    "($? and $1 > 0.3)",
    "($? or $1 <= 0.3)",
    "(not $?)",
    "exists(Bands[$1].value)",
    "exists(Curve[$1].value)",
    "exists(Slope[$1].value)",
    "exists(Field[$1, $2].value)",
    "Slope[$1].mood == \"calm\"",
    "$1 is one of [$2, 0.3]",
    "all(y > 0 for y in [$1, $2])",
];

fn filled(
    forms: &'static [&str],
    numbers: BoxedStrategy<String>,
    truths: BoxedStrategy<String>,
) -> BoxedStrategy<String> {
    let fill = |(form, a, b, truth): (&str, String, String, String)| {
        form.replace("$1", &a)
            .replace("$2", &b)
            .replace("$?", &truth)
    };
    (select(forms), numbers.clone(), numbers, truths)
        .prop_map(fill)
        .boxed()
}

/// Makes numbers and conditions that are nested this deep.
pub fn formulas(depth: u32) -> (BoxedStrategy<String>, BoxedStrategy<String>) {
    let number = prop_oneof![60 => select(NUMBERS), 1 => select(RARE_NUMBERS)]
        .prop_map(String::from)
        .boxed();
    let truth = select(TRUTHS).prop_map(String::from).boxed();
    let Some((numbers, truths)) = depth.checked_sub(1).map(formulas) else {
        return (number, truth);
    };
    (
        prop_oneof![1 => number, 2 => filled(OF_NUMBERS, numbers.clone(), truths.clone())].boxed(),
        prop_oneof![1 => truth, 2 => filled(OF_TRUTHS, numbers, truths)].boxed(),
    )
}
