import pytest
from django.core.management import CommandError, call_command


@pytest.mark.django_db
def test_a_backup_of_no_shop_never_replaces_a_good_one(tmp_path):
    backup = tmp_path / "shop.zip"
    backup.write_text("last night's")
    with pytest.raises(CommandError, match="same GRUNDY_DATA_DIR"):
        call_command("backup", backup)
    assert backup.read_text() == "last night's"
