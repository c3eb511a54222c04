// console_event EVENT COMMAND_LINE
//
// Starts a program, and sends it a console event when a byte comes on standard input. Gives its exit status.
// This stands in for the console of Windows, because the tests have no window to close.

#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

enum { FAILED_TO_SEND = 100, ENDED_BY_WINDOWS = 101, PATIENCE_MS = 5000 };

int main(int count, char **words) {
    STARTUPINFOA startup = {.cb = sizeof startup};
    PROCESS_INFORMATION child;
    if (count != 3 || !CreateProcessA(NULL, words[2], NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child))
        return FAILED_TO_SEND;
    DWORD_PTR event = atoi(words[1]);
    getchar();
    // The console has each program run its handlers on a new thread, which starts here.
    void *routine = GetProcAddress(GetModuleHandleA("kernelbase.dll"), "CtrlRoutine");
    HANDLE handlers = CreateRemoteThread(child.hProcess, NULL, 0, routine, (void *)event, 0, NULL);
    // When the window closes, a program lives only until its handlers return.
    WaitForSingleObject(event == CTRL_CLOSE_EVENT ? handlers : child.hProcess, PATIENCE_MS);
    if (WaitForSingleObject(child.hProcess, 20) == WAIT_TIMEOUT)
        TerminateProcess(child.hProcess, handlers ? ENDED_BY_WINDOWS : FAILED_TO_SEND);
    WaitForSingleObject(child.hProcess, INFINITE);
    DWORD status;
    GetExitCodeProcess(child.hProcess, &status);
    return status;
}
