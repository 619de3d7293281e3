#include "report/report.h"

const ReportWriter report_writers[FORMAT_COUNT] = {
    [FORMAT_TEXT] = report_text,     [FORMAT_JSON] = report_json,     [FORMAT_SARIF] = report_sarif,
    [FORMAT_GITHUB] = report_github, [FORMAT_GITLAB] = report_gitlab,
};
