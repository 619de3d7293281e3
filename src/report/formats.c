#include "report/report.h"

const Format formats[] = {
    {"text", report_text},
    {"json", report_json},
};
const unsigned format_count = G_N_ELEMENTS(formats);
