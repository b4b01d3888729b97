// Prints what a program can see of the process around it. With an argument, it loads that library
// as a plug-in host may, and opens its device.

#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>

int main(int argc, char** argv) {
  if (argc > 1) {
    void (*open_device)(void) = NULL;
    *(void**)&open_device = dlsym(dlopen(argv[1], RTLD_NOW | RTLD_DEEPBIND), "OpenDevice");
    open_device();
    return getchar() == EOF ? 0 : 1;
  }
  dlopen("no-such-library.so", RTLD_NOW);
  fclose(fopen("/dev/null", "r"));
  printf("dlerror %d\n", dlerror() != NULL);
  for (int number = 1; number < 32; ++number) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN)
      printf("ignores %d\n", number);
  }
  return 0;
}
