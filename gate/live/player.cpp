#include "gate/live/player.hpp"

#include "gate/results/rows.hpp"

namespace clgate {

void Player::Start() {
  if (process_ && !has_failed_) return;
  process_ = std::make_unique<WorkerProcess>(*suite_);
  is_greeted_ = has_failed_ = false;
}

std::optional<Json> Player::Greet() {
  if (std::exchange(is_greeted_, true)) return std::nullopt;
  if (const std::optional<Json> hello = process_->Hello())
    return std::make_optional(hello->at("context"));
  throw std::runtime_error(suite_->program.string() + " changed while it was being gated");
}

void Player::TakeUp(const CaseResult* wanted) {
  row_ = wanted == nullptr ? Json() : Json{{"name", wanted->run_name}};
}

void Player::Send(Json request) {
  if (!IsRunning()) return;
  if (request.at("do") == worker::kPrepare) request["case"] = row_.at("name");
  process_->Send(request);
}

void Player::Receive() {
  if (!IsRunning()) return;
  Json reply = process_->Reply();
  has_failed_ = reply.contains("error_message");
  reply.erase("name");
  row_.update(reply);
  reply_ = std::move(reply);
}

std::unique_ptr<WorkerProcess> Player::Kill() {
  if (process_) process_->Kill();
  return std::move(process_);
}

bool Player::IsRunning() const {
  return !row_.is_null() && !row_.contains("error_message") && !row_.contains("skip_message");
}

bool Player::MayOverlap() const { return IsRunning() && row_.value(worker::kMayOverlap, false); }

bool Player::MayDiscardSecond() const {
  return IsRunning() && row_.value(worker::kDiscardSecond, false);
}

Json Player::WantedFromBase() const {
  return IsRunning() ? row_.value(worker::kWantedFromBase, Json()) : Json();
}

std::string Player::Fingerprint() const { return row_.value("fingerprint", ""); }

std::optional<CaseResult> Player::Result() const {
  if (row_.is_null()) return std::nullopt;
  return CasesByProcess(ResultText(Json::object(), Json::array({row_})), suite_->program)
      .cases.front();
}

}  // namespace clgate
