// Runs the command in IN_JOB as Codex is said to run an MCP server: in a job object that kills all its processes when
// it closes, which is when this program ends.
#include <windows.h>

int main(void) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
  STARTUPINFOW start = {.cb = sizeof start};
  PROCESS_INFORMATION child;
  HANDLE job = CreateJobObjectW(NULL, NULL);
  if (!SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits)) return 1;
  if (!CreateProcessW(NULL, _wgetenv(L"IN_JOB"), NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL, &start, &child)) return 1;
  if (!AssignProcessToJobObject(job, child.hProcess)) return 1;
  ResumeThread(child.hThread);
  return WaitForSingleObject(child.hProcess, INFINITE);
}
