# shellcheck shell=bash
# code_is_as_on_host SIDE...: each type's code, on each side, has all of the host's fields at the host's places.
code_is_as_on_host() {
    local side numbers='[.size, (.fields[] | [.name, .bit_offset // 8 * .offset, .size])]'
    for side; do
        reports "[.files[0].types[] | select((.layouts.host | $numbers) != (.layouts[\"$side\"].generated // {fields: []} | $numbers)).name]" '[]'
    done
}
