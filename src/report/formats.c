#include "report/report.h"

const Format formats[] = {
    {"text", report_text},     {"json", report_json},     {"sarif", report_sarif},
    {"github", report_github}, {"gitlab", report_gitlab},
};
const unsigned format_count = G_N_ELEMENTS(formats);
