#include "spatial/Jobs.hpp"

namespace bench::spatial {
namespace {

template <class Exec>
struct MatchFaces : FaceJob<Exec> {
  using FaceJob<Exec>::FaceJob;
  typename FaceJob<Exec>::Faces match() override {
    return Kohash::match_faces(Exec(), this->config.cell_shape, this->config.cell_nodes);
  }
};

bool const added_amr = for_each_amr_job([](auto job) {
  using Base = typename decltype(job)::type;
  register_implementation<LibraryCalls<Base, Kohash::CellTable<typename Base::Exec>>>(
      make_registrations(kohash, {"neighbours", "remap"}));
});

bool const added_faces = for_each_space([](auto space) {
  register_implementation<MatchFaces<typename decltype(space)::type>>(
      make_registrations(kohash, {"faces"}));
});

}  // namespace
}  // namespace bench::spatial
