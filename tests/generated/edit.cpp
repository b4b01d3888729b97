#include <algorithm>

#include "tests/generated/program.hpp"

namespace generated {
namespace {

using Kind = Command::Kind;

// One command of a program, which an edit may change.
struct Site {
  Program& program;
  Lane& lane;
  std::vector<Command>& commands;
  size_t index;
  Dice& dice;

  Command& command() const { return commands[index]; }
  bool is(Kind kind) const { return command().kind == kind; }
  bool launches(const std::string& kernel) const {
    return is(Kind::kLaunch) && command().kernel == kernel;
  }
  bool has_image() const {
    return lane.buffers[command().target] == Place::kImage ||
           (!is(Kind::kDownload) && lane.buffers[command().source] == Place::kImage);
  }
  // A slip in such a transfer can give the very calls of a harmless edit. The host uses zero-copy
  // memory without any call, and may ignore a download that it has made twice.
  bool hides_slips() const {
    const bool is_in_place =
        command().fetch == Fetch::kMap && lane.buffers[command().target] == Place::kZeroCopy;
    if (is(Kind::kUpload)) return is_in_place && program.has_random_inputs;
    return is(Kind::kDownload) && (is_in_place || lane.repeats_download);
  }
  bool has_next() const { return index + 1 < commands.size(); }
  void InsertAfter(Command more) const {
    commands.insert(commands.begin() + static_cast<std::ptrdiff_t>(index) + 1, std::move(more));
  }
  void Erase(size_t place) const {
    commands.erase(commands.begin() + static_cast<std::ptrdiff_t>(place));
  }
  // One of the first three buffers, which are alike and have been written.
  size_t OtherThan(size_t buffer) const { return (buffer + 1 + dice.Below(2)) % 3; }
};

// An edit is tried at one site after another, until it applies.
struct Edit {
  const char* name;
  bool (*applies)(const Site&);
  void (*make)(const Site&);
};

bool Always(const Site& /*site*/) { return true; }
bool IsDownload(const Site& site) { return site.is(Kind::kDownload); }
bool IsLaunch(const Site& site) { return site.is(Kind::kLaunch); }

bool Takes(const Command& command, size_t buffer) {
  const bool has_source = command.kind == Kind::kCopy || command.kind == Kind::kLaunch;
  return command.target == buffer || (has_source && command.source == buffer) ||
         (command.kind == Kind::kLaunch && command.other == buffer);
}

bool AreIndependent(const Site& site) {
  if (!site.has_next()) return false;
  const Command& next = site.commands[site.index + 1];
  return (site.is(Kind::kDownload) && next.kind == Kind::kDownload) ||
         (!Takes(next, site.command().target) && !Takes(site.command(), next.target));
}

void SwapWithNext(const Site& site) { std::swap(site.command(), site.commands[site.index + 1]); }

const std::vector<Edit>& HarmlessEdits() {
  static const std::vector<Edit> kEdits = {
      {"fetch_otherwise", IsDownload,
       [](const Site& at) {
         at.command().fetch = static_cast<Fetch>(
             (static_cast<size_t>(at.command().fetch) + 1 + at.dice.Below(5)) % 6);
       }},
      {"repeat_download", IsDownload,
       [](const Site& at) {
         at.lane.repeats_download = true;
         at.InsertAfter(at.command());
       }},
      {"download_more", [](const Site& at) { return at.is(Kind::kUpload); },
       [](const Site& at) {
         at.InsertAfter({.kind = Kind::kDownload,
                         .target = at.command().target,
                         .count = at.lane.count,
                         .value = -1});
       }},
      {"upload_otherwise", [](const Site& at) { return at.is(Kind::kUpload); },
       [](const Site& at) {
         at.program.maps_uploads = true;
         at.command().fetch = at.command().fetch == Fetch::kMap ? Fetch::kRead : Fetch::kMap;
       }},
      {"reorder", AreIndependent, SwapWithNext},
      {"wait_more", Always, [](const Site& at) { at.InsertAfter({}); }},
      {"other_queue", IsLaunch,
       [](const Site& at) { at.command().is_on_other_queue = !at.command().is_on_other_queue; }},
      {"other_memory",
       [](const Site& at) { return at.lane.buffers[at.command().target] < Place::kZeroCopy; },
       [](const Site& at) {
         at.lane.buffers[at.command().target] = static_cast<Place>(
             (static_cast<size_t>(at.lane.buffers[at.command().target]) + 1) % 3);
       }},
      {"rename", Always, [](const Site& at) { at.program.suffix = "_v2"; }},
      {"round_otherwise", Always, [](const Site& at) { at.program.options += " -DRECIPROCAL"; }},
      {"other_group_size", Always, [](const Site& at) { at.program.group_size = 64; }},
      {"cut_range",
       [](const Site& at) { return IsLaunch(at) && at.command().count == at.lane.count; },
       [](const Site& at) {
         at.command().count /= 2;
         Command second = at.command();
         second.first = second.count;
         at.InsertAfter(second);
       }},
      {"fuse",
       [](const Site& at) {
         return at.launches("scale") && at.command().count == at.lane.count && at.has_next() &&
                at.commands[at.index + 1].kernel == "shift" &&
                at.commands[at.index + 1].count == at.lane.count &&
                at.commands[at.index + 1].source == at.command().target;
       },
       [](const Site& at) {
         const size_t source = at.command().source;
         at.Erase(at.index);
         at.command().kernel = "scale_and_shift";
         at.command().source = at.command().other = source;
       }},
      {"split", [](const Site& at) { return at.launches("scale_and_shift"); },
       [](const Site& at) {
         at.lane.buffers.push_back(at.lane.buffers[0] == Place::kSvm ? Place::kSvm
                                                                     : Place::kDevice);
         Command shift = at.command();
         shift.kernel = "shift";
         shift.source = shift.other = at.command().target = at.lane.buffers.size() - 1;
         at.command().kernel = "scale";
         at.InsertAfter(shift);
       }}};
  return kEdits;
}

const std::vector<Edit>& Slips() {
  static const std::vector<Edit> kEdits = {
      {"swap_arguments", [](const Site& at) { return at.launches("blend"); },
       [](const Site& at) { std::swap(at.command().source, at.command().other); }},
      {"other_input",
       [](const Site& at) { return at.launches("blend") || at.launches("accumulate"); },
       [](const Site& at) { at.command().source = at.OtherThan(at.command().source); }},
      {"other_value",
       [](const Site& at) {
         return (IsLaunch(at) && !at.command().takes_seed) || at.is(Kind::kFill);
       },
       [](const Site& at) { ++at.command().value; }},
      {"half_the_range",
       [](const Site& at) {
         return !at.has_image() && !at.is(Kind::kFinish) && !at.hides_slips() &&
                at.command().count >= 128;
       },
       [](const Site& at) { at.command().count /= 2; }},
      {"copy_elsewhere",
       [](const Site& at) { return at.is(Kind::kCopy) && at.command().count < at.lane.count; },
       [](const Site& at) { at.command().source_first += 1; }},
      {"drop_command", [](const Site& at) { return !IsDownload(at) && at.commands.size() > 1; },
       [](const Site& at) { at.Erase(at.index); }},
      {"drop_clearing",
       [](const Site& at) { return at.is(Kind::kFill) && at.command().value == 0; },
       [](const Site& at) { at.Erase(at.index); }},
      {"launch_twice", [](const Site& at) { return at.launches("accumulate"); },
       [](const Site& at) { at.InsertAfter(at.command()); }},
      {"pass_too_few", [](const Site& at) { return at.lane.passes > 1; },
       [](const Site& at) { --at.lane.passes; }},
      {"pass_too_many", Always, [](const Site& at) { ++at.lane.passes; }},
      {"swap_commands", [](const Site& at) { return at.has_next() && !AreIndependent(at); },
       SwapWithNext},
      {"download_other_buffer",
       [](const Site& at) { return IsDownload(at) && !at.has_image() && !at.hides_slips(); },
       [](const Site& at) { at.command().target = at.OtherThan(at.command().target); }},
      // Which random array the host writes into a map is its own affair, and no part of the flow.
      {"swap_uploads",
       [](const Site& at) {
         return !(at.program.has_random_inputs && at.program.maps_uploads) &&
                at.is(Kind::kUpload) && at.has_next() &&
                at.commands[at.index + 1].kind == Kind::kUpload;
       },
       [](const Site& at) { std::swap(at.command().value, at.commands[at.index + 1].value); }},
      {"wrong_kernel",
       [](const Site& at) { return at.launches("blend") || at.launches("reverse"); },
       [](const Site& at) { at.program.options += " -DWRONG_" + at.command().kernel; }}};
  return kEdits;
}

std::string MakeOne(const std::vector<Edit>& edits, Program& program, Dice& dice) {
  for (;;) {
    const Edit& edit = edits[dice.Below(edits.size())];
    for (int tries = 0; tries < 20; ++tries) {
      Lane& lane = program.lanes[dice.Below(program.lanes.size())];
      std::vector<Command>& commands =
          *std::array{&lane.start, &lane.loop, &lane.loop, &lane.end}.at(dice.Below(4));
      const Site site{program, lane, commands, dice.Below(commands.size()), dice};
      if (!edit.applies(site)) continue;
      edit.make(site);
      return edit.name;
    }
  }
}

}  // namespace

std::string EditHarmlessly(Program& program, Dice& dice) {
  return MakeOne(HarmlessEdits(), program, dice);
}

std::string Slip(Program& program, Dice& dice) { return MakeOne(Slips(), program, dice); }

}  // namespace generated
