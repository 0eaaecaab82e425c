// Credentials, retries and refusals, against scripted servers.
#include <fstream>
#include <map>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "persistence/archive/aws_profile.hpp"
#include "tests/backup/scripted_site.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/mutator.hpp"
#include "tests/support/temporary_directory.hpp"

using namespace troupe;

namespace {

bool has(std::string_view text, std::string_view part) {
    return text.find(part) != text.npos;
}

struct settings {
    temporary_directory home;
    std::map<std::string, std::string> variables{{"HOME", home.path()}};
    store_options options{.variable = [this](const char* name) { return variables[name]; }};

    std::unique_ptr<object_store> s3_at(const scripted_site& site) {
        variables["AWS_ACCESS_KEY_ID"] = "key";
        variables["AWS_SECRET_ACCESS_KEY"] = "hush";
        variables["AWS_SESSION_TOKEN"] = "hushtoken";
        variables["AWS_ENDPOINT_URL"] = "http://" + site.address();
        return open_object_store("s3://bucket/top", options);
    }

    void write_aws_file(const std::string& name, const std::string& text) const {
        std::filesystem::create_directories(home.path() + "/.aws");
        std::ofstream(home.path() + "/.aws/" + name) << text;
    }
};

const std::string aws_config = "[default]\nregion = eu-west-1\n[profile night]\n# region = no\n"
                               "region=eu-north-1\ns3 =\n  region = nested\n";

} // namespace

BOOST_FIXTURE_TEST_SUITE(web_stores, settings)

BOOST_AUTO_TEST_CASE(a_bad_location_is_refused_without_being_shown) {
    for (const char* location :
         {"", "ftp://hush/x", "s3://key:hush@bucket/x", "azure://a/c?sig=hush", "file://hush",
          "s3://bad hush/x", "azure://account", "webhdfs:///x", "webhdfs://hush#/x"}) {
        const auto failure = failure_of([&] { open_object_store(location, options); });
        BOOST_TEST_REQUIRE(reports(failure, error_code::invalid_argument, ""), location);
        BOOST_TEST(!has(failure->what(), "hush"));
    }
}

BOOST_AUTO_TEST_CASE(without_credentials_a_store_does_not_open) {
    BOOST_TEST(reports(failure_of([&] { open_object_store("s3://bucket", options); }),
                       error_code::invalid_argument, "AWS_ACCESS_KEY_ID"));
    BOOST_TEST(reports(failure_of([&] { open_object_store("azure://a/c", options); }),
                       error_code::invalid_argument, "AZURE_STORAGE_KEY"));
    variables["AZURE_STORAGE_CONNECTION_STRING"] = "AccountName=other;AccountKey=aHVzaA==";
    BOOST_TEST(reports(failure_of([&] { open_object_store("azure://a/c", options); }),
                       error_code::invalid_argument, "not for the account 'a'"));
}

BOOST_AUTO_TEST_CASE(aws_settings_come_from_the_environment_and_then_from_the_profile) {
    write_aws_file("config", aws_config);
    write_aws_file("credentials", "[default]\naws_access_key_id=a\naws_secret_access_key = b=\r\n"
                                  "[night]\naws_access_key_id=c\naws_secret_access_key=d\n"
                                  "aws_session_token=e\n");
    const auto found = [&] {
        const aws_profile profile = find_aws_profile(options);
        return fmt::format("{} {} {} {}", profile.key, profile.secret, profile.token,
                           profile.region);
    };
    BOOST_TEST(found() == "a b=  eu-west-1");
    variables["AWS_PROFILE"] = "night";
    BOOST_TEST(found() == "c d e eu-north-1");
    variables["AWS_ACCESS_KEY_ID"] = "f";
    variables["AWS_SECRET_ACCESS_KEY"] = "g";
    variables["AWS_REGION"] = "h";
    BOOST_TEST(found() == "f g  h");

    for (unsigned seed = 0; seed < 300; ++seed) {
        write_aws_file("config", mutator(seed)(aws_config));
        BOOST_TEST(found() == "f g  h");
    }
}

BOOST_AUTO_TEST_CASE(a_request_is_repeated_after_faults_that_may_pass) {
    scripted_site site({{503}, {0}, {429}, {206, "abc"}});
    std::string buffer(3, '\0');
    s3_at(site)->read("x", 5, buffer);
    BOOST_TEST(buffer == "abc");
    BOOST_TEST(site.requests().size() == 4);
    BOOST_TEST(has(site.requests().back(), "GET /bucket/top/x "));
    BOOST_TEST(has(site.requests().back(), "bytes=5-7"));
}

BOOST_AUTO_TEST_CASE(retries_end_when_patience_does) {
    scripted_site site({{500, "down"}});
    options.patience = std::chrono::milliseconds(200);
    BOOST_TEST(reports(failure_of([&] { s3_at(site)->remove("x"); }), error_code::unavailable,
                       "cannot remove s3://bucket/top/x: HTTP 500"));
    BOOST_TEST(site.requests().size() > 1);
}

BOOST_AUTO_TEST_CASE(a_refusal_is_final_and_shows_no_credential) {
    scripted_site site({{403, "<Error><Code>SignatureDoesNotMatch</Code><Message>No.</Message>"
                              "<CanonicalRequest>hushtoken</CanonicalRequest></Error>"}});
    const auto failure = failure_of([&] { s3_at(site)->list(""); });
    BOOST_TEST_REQUIRE(reports(failure, error_code::io_failed, "SignatureDoesNotMatch: No."));
    BOOST_TEST(!has(failure->what(), "hush"));
    BOOST_TEST(site.requests().size() == 1);

    variables["AZURE_STORAGE_CONNECTION_STRING"] = "BlobEndpoint=http://" + site.address();
    variables["AZURE_STORAGE_SAS_TOKEN"] = "?sv=1&sig=hush";
    const auto denied = failure_of([&] { open_object_store("azure://a/c", options)->remove("x"); });
    BOOST_TEST_REQUIRE(reports(denied, error_code::io_failed, "azure://a/c/x: HTTP 403"));
    BOOST_TEST(!has(denied->what(), "hush"));
    BOOST_TEST(has(site.requests().back(), "DELETE /c/x?sv=1&sig=hush "));
}

BOOST_AUTO_TEST_CASE(a_store_that_ignores_a_range_is_not_believed) {
    scripted_site site({{200, "abc"}, {200, "abcdef"}});
    std::string buffer(3, '\0');
    BOOST_TEST(failure_of([&] { s3_at(site)->read("x", 1, buffer); }).has_value());
    BOOST_TEST(reports(failure_of([&] { s3_at(site)->read("x", 0, buffer); }),
                       error_code::io_failed, "more than was asked"));
}

BOOST_AUTO_TEST_CASE(an_answer_that_is_no_listing_is_not_taken_for_an_empty_one) {
    scripted_site site({{200, "<html/>"}, {200, "{}"}, {404, "Not found"}});
    BOOST_TEST(reports(failure_of([&] { s3_at(site)->list(""); }), error_code::io_failed,
                       "check the endpoint"));
    const auto hdfs = open_object_store("webhdfs://" + site.address(), options);
    BOOST_TEST(reports(failure_of([&] { hdfs->list(""); }), error_code::io_failed, "WebHDFS"));
    BOOST_TEST(reports(failure_of([&] { hdfs->list(""); }), error_code::io_failed, "HTTP 404"));
}

BOOST_AUTO_TEST_CASE(a_standby_name_node_is_passed_over) {
    scripted_site standby(
        {{403, R"({"RemoteException":{"exception":"StandbyException","message":"standby"}})"}});
    scripted_site active({{200, R"({"FileStatus":{"type":"FILE","length":7}})"}});
    variables["HADOOP_USER_NAME"] = "a&b";
    const auto hdfs = open_object_store(
        fmt::format("webhdfs://{},{}/top", standby.address(), active.address()), options);
    BOOST_TEST(hdfs->size("x").value() == 7);
    BOOST_TEST(hdfs->size("y").value() == 7);
    BOOST_TEST(standby.requests().size() == 1);
    BOOST_TEST(has(active.requests().at(0), "/webhdfs/v1/top/x?op=GETFILESTATUS&user.name=a%26b "));
}

BOOST_AUTO_TEST_SUITE_END()
