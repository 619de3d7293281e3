"""Tries each reported cause: in a copy of the type without that cause, the two sides should lie at another distance.

A true cause can fail this, where a second one hides it or the padding takes up the change.
"""
import re

HEAD = re.compile(r"(?:struct|union) .*?\b(T\d+)( :.*)? \{$")
RARE_SCALAR = r"\b(unsigned long|long double|long|wchar_t|DataMember|Method)\b(?! long)(?<!long long)"


class Header:
    """The generator's text, by record."""

    def __init__(self, text):
        self.lines = text.split("\n")
        heads = {found[1]: index for index, line in enumerate(self.lines) if (found := HEAD.match(line))}
        starts = [index - self.lines[index - 1].startswith("#pragma pack(push") for index in heads.values()]
        self.prologue = self.lines[:starts[0]]
        self.spans = dict(zip(heads, map(range, starts, starts[1:] + [len(self.lines)])))
        self.owners = {index: name for name, span in self.spans.items() for index in span}

    def needed_for(self, name):
        """The indexes of the lines of a record, and of all that it names."""
        names = [name]
        for each in names:
            text = "\n".join(self.lines[index] for index in self.spans[each])
            names += set(re.findall(r"\bT\d+\b", text)) - set(names)
        return sorted(index for each in names for index in self.spans[each])


def without_branch(header, name, needed):
    for index in needed:
        line = header.lines[index]
        if re.search(rf"\b{name}\b", line) and (name.startswith("m") or HEAD.match(line)):
            yield "ON_DEVICE", "0", [index]
            yield r"^#if !?ON_DEVICE", "#if 1", [index - 1]


def without_rule(header, message, record):
    own, inherited = header.spans[record], header.needed_for(record)
    if "bit-fields" in message:
        return [(r"^[a-z ]+ : \d+;", "", own), (r" : [^,{]*;", ";", own)]
    if "virtual" in message:
        return [(r"virtual (?=T)" if "virtual bases" in message else r"virtual (?=void)", "", inherited)]
    if "packing" in message:
        return [(r"#pragma pack.*|__attribute__\(\(packed\)\)", "", own)]
    if "empty bases" in message:
        return [(r", (Empty|Blank)\b|(?<=:) (Empty|Blank),", "", inherited), (r": (Empty|Blank) ", "", inherited)]
    if "empty members" in message:
        return [(r".*(Empty|Blank) m\d+;", "", own)]
    base = re.search(r"tail padding of '(\w+)'", message)[1]
    closing = max(index for index in header.spans[base] if header.lines[index] == "};")
    return [("};", "struct ALIGNED(64) { char bytes[64]; } filler; };", [closing])]


def copy_without(header, finding, suffix):
    cause, lines, needed = finding["cause"], list(header.lines), header.needed_for(finding["type"])
    index = cause["location"]["line"] - 1
    if cause["kind"] == "branch":
        edits = without_branch(header, re.search(r"; so .*?'(\w+)'", cause["message"])[1], needed)
    elif cause["kind"] == "scalar":
        edits = [(RARE_SCALAR, "int", [index] if index in header.owners else needed)]
    else:
        edits = without_rule(header, cause["message"], header.owners[index]) if index in header.owners else []
    for pattern, replacement, where in edits:
        for each in where:
            lines[each] = re.sub(pattern, replacement, lines[each])
    return [re.sub(r"\b(T\d+)\b", rf"\1{suffix}", lines[each]) for each in needed]


def number_of(finding, layout):
    if finding["rule"] in ("size", "alignment"):
        return layout["size" if finding["rule"] == "size" else "align"]
    key = "offset" if finding["rule"] == "offset" else "size"
    fields = [field for field in layout["fields"] if field["name"] == finding["member"]]
    return fields[0].get(f"bit_{key}", 8 * fields[0][key]) if fields else None


def distance(finding, subject):
    """Between the two sides that the cause names; None if it names no two, or the member is not the type's own."""
    numbers = [number_of(finding, layout) for side, layout in subject["layouts"].items()
               if re.search(rf"(?<![\w-]){side}(?![\w-])", finding["cause"]["message"])]
    return numbers[0] - numbers[1] if len(numbers) == 2 and None not in numbers else None


def types_of(report):
    return {subject["name"]: subject for subject in report["files"][0]["types"]}


def try_causes(text, report, check):
    """`check` gives the report for a header's text. Gives the findings that were tried, and those that stayed."""
    header, before = Header(text), types_of(report)
    distinct = {(finding["type"], finding["rule"], finding["cause"]["message"]): finding for finding in report["findings"]
                if finding["severity"] == "error" and finding["type"] in header.spans
                and finding.get("cause", {}).get("kind") in ("branch", "scalar", "class-rule")
                and distance(finding, before[finding["type"]]) is not None}
    tried = list(distinct.values())
    copies = [line for number, finding in enumerate(tried) for line in copy_without(header, finding, f"_{number}")]
    after = types_of(check("\n".join(header.prologue + copies) + "\n"))
    return tried, [finding for number, finding in enumerate(tried)
                   if distance(finding, after[f"{finding['type']}_{number}"]) == distance(finding, before[finding["type"]])]
