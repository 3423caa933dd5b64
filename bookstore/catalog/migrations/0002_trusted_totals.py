from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ("catalog", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="book",
            name="trusted_ratings",
            field=models.FloatField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="book",
            name="trusted_stars",
            field=models.FloatField(default=0, editable=False),
        ),
        # Until the next rebuild weighs them.
        migrations.RunSQL(
            "UPDATE catalog_book SET trusted_ratings = rating_count, trusted_stars = star_sum",
            migrations.RunSQL.noop,
        ),
    ]
