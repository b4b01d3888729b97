#include "store/flow_format.hpp"

#include <stdexcept>

namespace clgate::flow {
namespace {

class Writer {
 public:
  explicit Writer(std::string& log) : log_(&log) {}

  template <typename Number>
  void Numeric(Number number) {
    auto rest = static_cast<uint64_t>(number);
    for (; rest > 0x7F; rest >>= 7U) *log_ += static_cast<char>(rest | 0x80U);
    *log_ += static_cast<char>(rest);
  }

  template <typename List>
  void Length(const List& list) {
    Numeric(list.size());
  }

  void Text(std::string_view text) {
    Length(text);
    *log_ += text;
  }

 private:
  std::string* log_;
};

class Reader {
 public:
  explicit Reader(std::string_view& log) : log_(&log) {}

  template <typename Number>
  void Numeric(Number& number) {
    uint64_t value = 0;
    for (unsigned shift = 0, byte = 0x80; byte > 0x7F; shift += 7) {
      Require(!log_->empty() && shift < 64);
      byte = static_cast<unsigned char>(log_->front());
      log_->remove_prefix(1);
      value |= uint64_t{byte & 0x7FU} << shift;
    }
    number = static_cast<Number>(value);
  }

  template <typename List>
  void Length(List& list) {
    list.resize(Count());
  }

  void Text(std::string_view& text) {
    const size_t length = Count();
    text = log_->substr(0, length);
    log_->remove_prefix(length);
  }

  static void Require(bool holds) {
    if (!holds) throw std::runtime_error("its log of commands is damaged");
  }

 private:
  size_t Count() {
    size_t count = 0;
    Numeric(count);
    Require(count <= log_->size());
    return count;
  }

  std::string_view* log_;
};

// The order of a step's fields in a file.
template <typename Archive, typename AnyStep>
void VisitHead(Archive& archive, AnyStep& step) {
  archive.Numeric(step.kind);
  if (step.kind == Step::Kind::kRepeat) return archive.Numeric(step.earlier_step);
  archive.Length(step.operands);
  for (auto& [kind, box, value] : step.operands) {
    archive.Numeric(kind);
    for (auto* number : {&box.memory, &box.offset, &box.row_bytes, &box.rows, &box.row_pitch,
                         &box.slices, &box.slice_pitch})
      archive.Numeric(*number);
    archive.Text(value);
  }
  archive.Length(step.sizes);
  for (auto& size : step.sizes) archive.Numeric(size);
  for (auto* number : {&step.use, &step.program, &step.thread, &step.host, &step.earlier_step})
    archive.Numeric(*number);
  archive.Text(step.digest);
}

}  // namespace

void AppendHead(const Step& step, std::string& log) {
  Writer writer(log);
  VisitHead(writer, step);
  writer.Length(step.content);
}

Step TakeStep(std::string_view& log) {
  Reader reader(log);
  Step step;
  VisitHead(reader, step);
  reader.Text(step.content);
  const size_t least_operands = step.kind == Step::Kind::kCopy ? 2 : 1;
  const bool may_lack_operands = step.kind >= Step::Kind::kLaunch && step.kind < Step::Kind::kWatch;
  Reader::Require(step.kind <= Step::Kind::kWatch &&
                  (may_lack_operands || step.operands.size() >= least_operands));
  return step;
}

}  // namespace clgate::flow
