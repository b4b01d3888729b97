#include "store/flow.hpp"

#include "io/error.hpp"

namespace clgate::flow {
namespace {

constexpr unsigned kBitsOfMemory = 40;

}  // namespace

void Flow::Append(const std::filesystem::path& file, std::vector<uint64_t> uses) {
  processes_.push_back({std::make_unique<MappedFile>(file), std::move(uses)});
  const size_t first = entries_.size();
  try {
    for (std::string_view rest = processes_.back().file->bytes(); !rest.empty();) {
      const std::string_view start = rest;
      const Step step = TakeStep(rest);
      if (!step.content.empty()) contents_[step.digest] = step.content;
      if (step.kind == Step::Kind::kContent) {
        entries_.at(first + step.earlier_step - 1).digest = step.digest;
      } else if (step.kind == Step::Kind::kWait) {
        waits_.push_back({entries_.size(), step.thread});
      } else if (step.kind == Step::Kind::kWatch) {
        zero_copy_.insert(step.box().memory + ((processes_.size() - 1) << kBitsOfMemory));
      } else if (step.kind == Step::Kind::kRepeat) {
        entries_.push_back(entries_.at(first + step.earlier_step - 1));
      } else {
        entries_.push_back({start, step.digest, processes_.size() - 1});
      }
    }
  } catch (const std::exception& error) {
    throw UsageError(file.string() + ": " + error.what());
  }
}

void Flow::AddContents(const std::function<std::filesystem::path(std::string_view)>& file_of) {
  for (auto [bytes, digest, process] : entries_) {
    if (digest.empty() || contents_.contains(digest) || !TakeStep(bytes).is_download()) continue;
    if (const std::filesystem::path file = file_of(digest); !file.empty())
      contents_[digest] = added_.emplace_back(std::make_unique<MappedFile>(file))->bytes();
  }
}

Step Flow::operator[](size_t index) const {
  auto [bytes, digest, process] = entries_.at(index);
  Step step = TakeStep(bytes);
  step.digest = digest;
  const auto content = contents_.find(digest);
  const bool is_kept = content != contents_.end() && !step.operands.empty() &&
                       content->second.size() == step.box().bytes();
  step.content = is_kept ? content->second : std::string_view();
  for (Operand& operand : step.operands) {
    if (operand.box.memory != 0) operand.box.memory += process << kBitsOfMemory;
  }
  if (const std::vector<uint64_t>& uses = processes_[process].uses; !uses.empty())
    step.use = step.use < uses.size() ? uses[step.use] : kNoUse;
  return step;
}

void FlowWriter::Add(Step step) {
  if (!step.content.empty() && !written_.emplace(step.digest).second) step.content = {};
  std::string head;
  AppendHead(step, head);
  file_ << head << step.content;
}

void FlowWriter::Close() {
  file_.close();
  if (!file_) throw std::runtime_error("cannot write a log of commands in the temporary folder");
}

}  // namespace clgate::flow
