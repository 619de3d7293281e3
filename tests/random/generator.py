"""Random C and C++ types from a seed. The generator knows what it declared, and nothing of how it is laid out."""
import random
from dataclasses import dataclass, field

PROLOGUE = """\
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__) \\
    || defined(__OPENCL_C_VERSION__)
#define ON_DEVICE 1
#else
#define ON_DEVICE 0
#endif
#define ALIGNED(n) __attribute__((aligned(n)))
#if defined(__NVCC__) || (defined(__CUDACC_RTC__) && !defined(__clang__))
typedef struct ALIGNED(8) { float x, y; } pair;
typedef struct ALIGNED(16) { int x, y, z, w; } quad;
#else
typedef float pair __attribute__((vector_size(8)));
typedef int quad __attribute__((vector_size(16)));
#endif
#if defined(__CUDACC_RTC__) && !defined(__clang__)
#define FLEXIBLE 1
#else
#define FLEXIBLE
#endif
enum Colour { RED, GREEN };
"""
CXX_PROLOGUE = """\
enum class Small : unsigned char { ONE };
struct Empty {};
struct Blank {};
struct Target { int value; };
typedef int Target::*DataMember;
typedef void (Target::*Method)();
template <class T, int N> struct Box { char tag; T items[N]; };
"""
SCALARS = ["char", "signed char", "unsigned char", "short", "unsigned short", "int", "unsigned", "float", "double",
           "enum Colour", "pair", "quad"]
CXX_SCALARS = ["bool", "long long", "void *", "Small", "char16_t"]
# These depend on the target, and would make most types differ if they were common.
RARE_SCALARS = ["long", "unsigned long"]
RARE_CXX_SCALARS = ["long double", "wchar_t", "DataMember", "Method"]
BIT_FIELD_TYPES = {"unsigned char": 8, "unsigned short": 16, "unsigned": 32, "int": 32}
CXX_BIT_FIELD_TYPES = {"unsigned long long": 64}
MOST_WEIGHT = 40


@dataclass
class Record:
    name: str
    spelling: str
    fields: dict = field(default_factory=dict)  # name -> the roles that have it; inherited ones too
    bit_fields: set = field(default_factory=set)  # its own, where an initialiser can name them
    no_data: set = field(default_factory=set)
    unaddressable: set = field(default_factory=set)  # offsetof refuses bit-fields and a virtual base's members
    holds: list = field(default_factory=list)  # records whose differences are its own
    ancestors: set = field(default_factory=set)
    weight: int = 1
    plain: bool = True  # trivially constructed, so that a union or an initialiser can have it
    final: bool = False


class Generator:
    def __init__(self, seed, features):
        self.random = random.Random(seed)
        self.features = features
        self.cxx = "C++" in features
        self.records = []
        self.members = 0

    def chance(self, probability):
        return self.random.random() < probability

    def earlier(self, record, accept=lambda other: True):
        candidates = [other for other in self.records[-30:]
                      if not other.final and other.weight + record.weight <= MOST_WEIGHT and accept(other)]
        return self.random.choice(candidates) if candidates else None

    def member_type(self, record, in_union):
        inner = self.chance(0.2) and self.earlier(record, lambda other: other.plain or not in_union)
        if inner:
            record.weight += inner.weight
            record.plain &= inner.plain
            return inner.spelling, inner
        if self.chance(0.03):
            return self.random.choice(RARE_SCALARS + RARE_CXX_SCALARS * self.cxx), None
        return self.random.choice(SCALARS + CXX_SCALARS * self.cxx), None

    def bit_field(self, record, name, nameable):
        kind, bits = self.random.choice(list((BIT_FIELD_TYPES | (CXX_BIT_FIELD_TYPES if self.cxx else {})).items()))
        if self.chance(0.12):
            del record.fields[name]
            return f"{kind} : {self.random.choice([0, self.random.randint(1, bits)])};"
        record.unaddressable.add(name)
        if nameable:
            record.bit_fields.add(name)
        width = self.random.randint(1, bits)
        return f"{kind} {name} : {f'{width} - ON_DEVICE' if width > 1 and self.chance(0.02) else width};"

    def member(self, record, in_union, depth):
        self.members += 1
        name = f"m{self.members}"
        record.weight += 1
        if depth < 2 and self.chance(0.06):
            keyword = self.random.choice(["struct", "union"])
            first = self.plain_member(record)
            inner = "\n".join(self.member(record, True, depth + 1) for _ in range(self.random.randint(1, 3)))
            return f"{keyword} {{\n{first}\n{inner}\n}};"
        record.fields[name] = {"host", "device"}
        if "bit-fields" in self.features and self.chance(0.2):
            return self.bit_field(record, name, depth == 0)
        if self.cxx and not in_union and self.chance(0.05):
            record.no_data.add(name)
            return f"{'[[no_unique_address]] ' * self.chance(0.6)}{self.random.choice(['Empty', 'Blank'])} {name};"
        kind, inner = self.member_type(record, in_union)
        if self.cxx and self.chance(0.05):
            kind = f"Box<{kind}, {self.random.randint(1, 3)}>"
        bounds = "".join(f"[{self.random.randint(1, 3)}]" for _ in range(self.random.choice([0] * 6 + [1, 1, 2])))
        record.weight += 3 * (inner.weight if inner else 1) * (bounds.count("[") + kind.count("Box"))
        text = f"{kind} {name}{bounds}{f' ALIGNED({2 ** self.random.randint(0, 5)})' * self.chance(0.05)};"
        if self.chance(0.02):
            role = self.random.choice(["host", "device"])
            record.fields[name] = {role}
            return f"#if {'!' * (role == 'host')}ON_DEVICE\n{text}\n#endif"
        record.holds += [inner] if inner else []
        return text

    def plain_member(self, record):
        self.members += 1
        record.fields[f"m{self.members}"] = {"host", "device"}
        return f"{self.random.choice(SCALARS[:9])} m{self.members};"

    def bases(self, record):
        names = []
        for _ in range(self.random.choice([0, 0, 0, 0, 1, 1, 2, 3])):
            may_have_data = "any base" in self.features or not record.fields
            base = may_have_data and self.chance(0.7) and self.earlier(
                record, lambda other: other.spelling.startswith("struct") and not other.ancestors & record.ancestors
                and ("any base" in self.features or not other.no_data))
            if not base:
                empty = self.random.choice(["Empty", "Blank"])
                names += [empty] * (empty not in record.ancestors)
                record.ancestors.add(empty)
                continue
            virtual = self.chance(0.08)
            names.append("virtual " * virtual + base.name)
            record.ancestors |= base.ancestors
            record.fields |= base.fields
            record.no_data |= base.no_data
            record.unaddressable |= set(base.fields) if virtual else base.unaddressable
            record.holds += base.holds
            record.weight += base.weight
            record.plain &= base.plain and not virtual
        return " : " + ", ".join(names) if names else ""

    def record(self):
        name = f"T{len(self.records)}"
        keyword = "union" if self.chance(0.08) else "struct"
        record = Record(name, f"{keyword} {name}", ancestors={name})
        is_class = self.cxx and keyword == "struct"
        bases = self.bases(record) if is_class else ""
        lines = [self.plain_member(record)]
        lines += [self.member(record, keyword == "union", 0) for _ in range(self.random.randint(0, 6))]
        if self.chance(0.5):
            lines.append(lines.pop(0))
        if is_class and self.chance(0.12):
            lines.insert(0, self.random.choice([f"{name}();", f"{name}() = default;", "virtual void act();", "private:"]))
            record.plain = False
        if keyword == "struct" and not bases and record.plain and self.chance(0.02):
            lines.append(self.plain_member(record)[:-1] + "[FLEXIBLE];")
            record.final = True
        attribute = self.random.choice([""] * 12 + ["__attribute__((packed)) ", f"ALIGNED({2 ** self.random.randint(1, 6)}) "])
        attribute += "ALIGNED(8 << ON_DEVICE) " * self.chance(0.01)
        text = f"{keyword} {attribute}{name}{bases} {{\n" + "\n".join(lines) + "\n};\n"
        if self.chance(0.1):
            text = f"#pragma pack(push, {2 ** self.random.randint(0, 3)})\n{text}#pragma pack(pop)\n"
        if not record.plain or record.final:
            record.bit_fields.clear()
        self.records.append(record)
        return text


def generate(seed, count, features):
    """Gives a header's text, and its records. The features are "C++", "bit-fields" and "any base"."""
    generator = Generator(seed, features)
    text = PROLOGUE + CXX_PROLOGUE * generator.cxx + "".join(generator.record() for _ in range(count))
    return text, generator.records
