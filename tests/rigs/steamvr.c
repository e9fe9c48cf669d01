/* A stand-in for SteamVR's client library, for Valve's loader to load. steamvr.py scripts it through files
   in $STAND_IN_FOLDER, and appends the function tables. Built with MONITOR, it is a process to be found. */
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef MONITOR
int main(void) { return getchar() == EOF ? 0 : 1; }
#endif

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
enum { EVENT_BYTES = 64, EVENT_DATA = 16 };
#else
#define EXPORT
enum { EVENT_BYTES = 60, EVENT_DATA = 12 };
#endif
enum { SYSTEM, PANEL, THUMBNAIL, NOTICE, BUTTONS, QUEUES };
enum { OVERLAY_APPLICATION = 2, BACKGROUND_APPLICATION = 3, ACTION_SET = 77 };
typedef uint64_t Handle;
typedef struct { uint32_t kind; float x, y; uint32_t button; } Record;

static long read_bytes[QUEUES];
static int application, has_read, has_manifest;
static uint32_t buttons;

static char *path_of(const char *name) {
    static char path[2000];
    snprintf(path, sizeof path, "%s/%s", getenv("STAND_IN_FOLDER"), name);
    return path;
}
static int flag(const char *name) { return access(path_of(name), F_OK) == 0; }
static void note(const char *format, ...) {
    FILE *file = fopen(path_of("calls"), "ab");
    va_list values;
    va_start(values, format);
    vfprintf(file, format, values);
    va_end(values);
    fputc('\n', file);
    fclose(file);
}
static void require(int holds, const char *what) { if (!holds) { note("MISUSE %s", what); _exit(9); } }
static FILE *open_queue(int queue) {
    char name[20];
    sprintf(name, "queue-%d", queue);
    return fopen(path_of(name), "rb");
}
static int take(int queue, Record *record) {
    FILE *file = open_queue(queue);
    int found = file && !fseek(file, read_bytes[queue], SEEK_SET) && fread(record, sizeof *record, 1, file);
    if (file) fclose(file);
    if (found) read_bytes[queue] += sizeof *record;
    has_read = 1;
    return found;
}
static char next_event(int queue, char *event, uint32_t size) {
    Record record;
    require(size == EVENT_BYTES, "event size");
    if (!take(queue, &record)) return 0;
    memset(event, 0, size);
    memcpy(event, &record.kind, 4);
    memcpy(event + EVENT_DATA, &record.x, 12);
    return 1;
}

static char vr_pollNextEvent(char *event, uint32_t size) {
    while (flag("hang")) usleep(20000);
    if (flag("crash")) _exit(11);
    return next_event(SYSTEM, event, size);
}
static int vr_getTrackedDeviceActivityLevel(uint32_t device) { return flag("off") ? 0 : 1; }
static char vr_getBoolTrackedDeviceProperty(uint32_t device, int property, int *error) {
    *error = 0;
    return device == 0 && property == 1025 && !flag("no-sensor");
}
static void vr_acknowledgeQuit_Exiting(void) { note("acknowledge"); }

static int vr_addApplicationManifest(char *path, char temporary) { note("add %d %s", temporary, path); return 0; }
static int vr_removeApplicationManifest(char *path) { note("remove %s", path); return 0; }
static int vr_identifyApplication(uint32_t id, char *key) {
    require(!has_read && id == (uint32_t)getpid(), "identify");
    note("identify %s", key);
    return 0;
}
static int vr_setApplicationAutoLaunch(char *key, char on) {
    if (flag("unknown-application")) { note("unknown-application"); return 104; }
    if (on) fclose(fopen(path_of("auto-launch"), "wb")); else remove(path_of("auto-launch"));
    return 0;
}
static char vr_getApplicationAutoLaunch(char *key) { return flag("auto-launch"); }

static int vr_setActionManifestPath(char *path) {
    require(!has_read, "the action manifest came late");
    note("actions %s", path);
    has_manifest = !flag("refuse-actions");
    return has_manifest ? 0 : 8;
}
static int vr_getActionSetHandle(char *name, Handle *handle) { *handle = ACTION_SET; return 0; }
static int vr_getActionHandle(char *name, Handle *handle) {
    note("action %s", name);
    *handle = strstr(name, "/left") ? 1 : strstr(name, "/right") ? 2 : strstr(name, "/stop") ? 4 : 8;
    return 0;
}
static int vr_updateActionState(Handle *sets, uint32_t size, uint32_t count) {
    Record record;
    require(has_manifest && size == 32 && count == 1 && *sets == ACTION_SET, "action set");
    require(((int32_t *)sets)[7] == 0, "a priority takes the buttons from the game");
    if (take(BUTTONS, &record)) buttons = record.kind;
    return 0;
}
static int vr_getDigitalActionData(Handle action, char *data, uint32_t size, Handle device) {
    require(size == 24, "action size");
    memset(data, 0, size);
    data[0] = !flag("dashboard") && !flag("unbound");
    data[16] = data[0] && (buttons & action);
    return 0;
}
static int vr_triggerHapticVibrationAction(Handle action, float delay, float seconds, float hz, float level, Handle device) {
    require(action == 8 && seconds > 0 && level > 0, "buzz");
    note("buzz");
    return 0;
}

static int vr_createDashboardOverlay(char *key, char *name, Handle *panel, Handle *thumbnail) {
    *panel = PANEL, *thumbnail = THUMBNAIL;
    return application != OVERLAY_APPLICATION && flag("refuse-background-panel") ? 12 : 0;
}
static int vr_createOverlay(char *key, char *name, Handle *handle) { *handle = NOTICE; return 0; }
static int vr_setOverlayWidthInMeters(Handle overlay, float width) { return 0; }
static int vr_setOverlayInputMethod(Handle overlay, int method) { require(overlay == PANEL && method == 1, "input"); return 0; }
static int vr_setOverlayMouseScale(Handle overlay, float *scale) { note("scale %g %g", scale[0], scale[1]); return 0; }
static int vr_setOverlayTransformTrackedDeviceRelative(Handle overlay, uint32_t device, float *m) {
    require(device == 0 && m[0] == 1 && m[5] == 1 && m[10] == 1 && m[11] < 0, "the notice is not in view");
    return 0;
}
static int vr_setOverlayRaw(Handle overlay, void *pixels, uint32_t width, uint32_t height, uint32_t depth) {
    static int count;
    char name[40];
    if (flag("refuse-pictures")) return 23;
    sprintf(name, "picture-%d-%d", (int)getpid(), ++count);
    FILE *file = fopen(path_of(name), "wb");
    fwrite(pixels, depth, width * height, file);
    fclose(file);
    note("picture %d %u %u %s", (int)overlay, width, height, name);
    return 0;
}
static char vr_pollNextOverlayEvent(Handle overlay, char *event, uint32_t size) { return next_event(overlay, event, size); }
static char vr_isDashboardVisible(void) { return flag("dashboard"); }
static char vr_isOverlayVisible(Handle overlay) { return flag("dashboard") && !flag("other-tab"); }
static int vr_showOverlay(Handle overlay) { note("show %d", (int)overlay); return 0; }
static int vr_hideOverlay(Handle overlay) { note("hide %d", (int)overlay); return 0; }

static void *table_named(const char *name);
static int init(void *self, int kind, const char *info) {
    Record old;
    note("init %d", application = kind);
    /* Not a line of the child's own. */
    puts("SteamVR's libraries print.");
    fflush(stdout);
    for (int queue = 0; queue < QUEUES; queue++) while (take(queue, &old));
    has_read = 0;
    return kind == BACKGROUND_APPLICATION && flag("no-server") ? 121 : 0;
}
static void clean_up(void *self) { note("shutdown"); }
static int is_version_valid(void *self, const char *name) { return flag("too-old") ? 105 : 0; }
static void *interface_named(void *self, const char *name, int *error) {
    void *table = table_named(name);
    if (error) *error = table ? 0 : 105;
    return table;
}
static char is_headset_present(void *self) { return 1; }
static const char *error_text(void *self, int error) { return "error"; }
static void *core_table[] = {init, clean_up, is_version_valid, interface_named, is_headset_present, error_text, error_text};
static void *core = core_table;
EXPORT void *VRClientCoreFactory(const char *name, int *error) { return &core; }
